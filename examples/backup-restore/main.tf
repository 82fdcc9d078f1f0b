# An instance that is backed up every night. To restore it:
#
#   terraform apply -var restore_backup_id=ID
#
# The output "backups" lists the IDs. A later apply without the variable changes nothing on the server.

terraform {
  required_providers {
    cloudstack = { source = "cloudstack/cloudstack", version = "~> 1.0" }
  }
}

# The defaults suit the simulator.
variable "zone" { default = "Sandbox-simulator" }
variable "template" { default = "CentOS 5.6 (64-bit) no GUI (Simulator)" }
variable "service_offering" { default = "Small Instance" }
variable "backup_offering" { default = "NAS backups" }

variable "restore_backup_id" {
  description = "The ID of a backup that is to overwrite the instance's disks."
  type        = string
  default     = null
}

resource "cloudstack_instance" "db" {
  name_prefix      = "db-"
  zone             = var.zone
  template         = var.template
  service_offering = var.service_offering
}

resource "cloudstack_backup_policy" "db" {
  virtual_machine_id = cloudstack_instance.db.id
  backup_offering    = var.backup_offering

  # Every night at 02:30.
  schedule {
    interval_type = "DAILY"
    schedule      = "30:02"
    timezone      = "UTC"
  }
}

resource "cloudstack_restore" "db" {
  for_each = toset(compact([var.restore_backup_id]))

  backup_id = each.key
  overwrite = true
}

data "cloudstack_backups" "db" {
  virtual_machine_id = cloudstack_instance.db.id
}

output "backups" {
  value = { for backup in data.cloudstack_backups.db.backups : backup.id => backup.created }
}
