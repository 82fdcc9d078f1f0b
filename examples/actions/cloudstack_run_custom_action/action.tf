variable "instance_id" {
  type = string
}

data "cloudstack_custom_action" "checkpoint" {
  name = "checkpoint"
}

# terraform apply -invoke=action.cloudstack_run_custom_action.checkpoint
action "cloudstack_run_custom_action" "checkpoint" {
  config {
    custom_action_id   = data.cloudstack_custom_action.checkpoint.id
    virtual_machine_id = var.instance_id

    parameters = {
      label = "before-upgrade"
    }
  }
}
