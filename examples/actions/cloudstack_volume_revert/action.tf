variable "snapshot_id" {
  type = string
}

# terraform apply -invoke=action.cloudstack_volume_revert.data
action "cloudstack_volume_revert" "data" {
  config {
    snapshot_id = var.snapshot_id
  }
}
