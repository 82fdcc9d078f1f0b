variable "instance_id" {
  type = string
}

# terraform apply -invoke=action.cloudstack_instance_recover.db
action "cloudstack_instance_recover" "db" {
  config {
    virtual_machine_id = var.instance_id
  }
}
