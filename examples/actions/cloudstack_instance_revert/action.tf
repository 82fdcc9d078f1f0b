variable "snapshot_id" {
  type = string
}

# terraform apply -invoke=action.cloudstack_instance_revert.db
action "cloudstack_instance_revert" "db" {
  config {
    snapshot_id = var.snapshot_id
  }
}
