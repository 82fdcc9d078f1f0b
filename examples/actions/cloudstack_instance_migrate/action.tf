variable "instance_id" {
  type = string
}

variable "host_id" {
  type = string
}

# terraform apply -invoke=action.cloudstack_instance_migrate.db
action "cloudstack_instance_migrate" "db" {
  config {
    virtual_machine_id = var.instance_id
    host_id            = var.host_id
  }
}
