variable "instance_id" {
  type = string
}

# terraform apply -invoke=action.cloudstack_instance_stop.web
action "cloudstack_instance_stop" "web" {
  config {
    virtual_machine_id = var.instance_id
  }
}
