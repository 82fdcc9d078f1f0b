variable "instance_id" {
  type = string
}

# terraform apply -invoke=action.cloudstack_instance_rebuild.web
action "cloudstack_instance_rebuild" "web" {
  config {
    virtual_machine_id = var.instance_id
  }
}
