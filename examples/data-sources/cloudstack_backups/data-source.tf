variable "instance_id" {
  type = string
}

data "cloudstack_backups" "db" {
  virtual_machine_id = var.instance_id
}

output "taken" {
  value = { for backup in data.cloudstack_backups.db.backups : backup.id => backup.created }
}
