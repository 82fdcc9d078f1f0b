variable "instance_id" {
  type = string
}

# terraform apply -invoke=action.cloudstack_instance_create_snapshot.db
action "cloudstack_instance_create_snapshot" "db" {
  config {
    virtual_machine_id = var.instance_id
  }
}
