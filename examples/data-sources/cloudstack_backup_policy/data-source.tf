variable "virtual_machine_id" {
  type = string
}

data "cloudstack_backup_policy" "found" {
  filter {
    name  = "virtual_machine_id"
    value = var.virtual_machine_id
  }
}

output "backup_offering" {
  value = data.cloudstack_backup_policy.found.backup_offering
}
