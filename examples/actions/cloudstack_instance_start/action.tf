variable "instance_id" {
  type = string
}

# terraform apply -invoke=action.cloudstack_instance_start.web
action "cloudstack_instance_start" "web" {
  config {
    virtual_machine_id = var.instance_id
  }
}
