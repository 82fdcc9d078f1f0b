variable "backup_id" {
  type = string
}

# Apply this once, and then remove it.
resource "cloudstack_restore" "db" {
  backup_id = var.backup_id
  overwrite = true
}
