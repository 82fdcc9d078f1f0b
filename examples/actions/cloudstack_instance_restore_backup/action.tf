variable "backup_id" {
  type = string
}

# terraform apply -invoke=action.cloudstack_instance_restore_backup.db
action "cloudstack_instance_restore_backup" "db" {
  config {
    backup_id = var.backup_id
  }
}
