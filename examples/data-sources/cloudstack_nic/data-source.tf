variable "virtual_machine_id" {
  type = string
}

data "cloudstack_nic" "found" {
  filter {
    name  = "virtual_machine_id"
    value = var.virtual_machine_id
  }
}

output "mac_address" {
  value = data.cloudstack_nic.found.mac_address
}
