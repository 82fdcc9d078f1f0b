variable "virtual_machine_id" {
  type = string
}

data "cloudstack_secondary_ipaddress" "found" {
  filter {
    name  = "virtual_machine_id"
    value = var.virtual_machine_id
  }
}

output "ip_address" {
  value = data.cloudstack_secondary_ipaddress.found.ip_address
}
