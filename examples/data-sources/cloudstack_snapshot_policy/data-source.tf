variable "volume_id" {
  type = string
}

data "cloudstack_snapshot_policy" "found" {
  filter {
    name  = "volume_id"
    value = var.volume_id
  }
}

output "schedule" {
  value = data.cloudstack_snapshot_policy.found.schedule
}
