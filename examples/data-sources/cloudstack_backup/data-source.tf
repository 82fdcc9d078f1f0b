variable "instance_id" {
  type = string
}

data "cloudstack_backup" "newest" {
  virtual_machine_id = var.instance_id
}

output "taken" {
  value = data.cloudstack_backup.newest.created
}
