variable "virtual_machine_id" {
  type = string
}

data "cloudstack_static_nat" "found" {
  filter {
    name  = "virtual_machine_id"
    value = var.virtual_machine_id
  }
}

output "ip_address_id" {
  value = data.cloudstack_static_nat.found.ip_address_id
}
