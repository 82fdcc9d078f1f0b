variable "virtual_machine_id" {
  type = string
}

data "cloudstack_instance_schedule" "found" {
  filter {
    name  = "virtual_machine_id"
    value = var.virtual_machine_id
  }
}

output "schedule" {
  value = data.cloudstack_instance_schedule.found.schedule
}
