variable "instance_id" {
  type = string
}

# terraform apply -invoke=action.cloudstack_instance_create_backup.db
action "cloudstack_instance_create_backup" "db" {
  config {
    virtual_machine_id = var.instance_id
  }
}
