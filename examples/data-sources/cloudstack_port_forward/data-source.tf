variable "ip_address_id" {
  type = string
}

data "cloudstack_port_forward" "found" {
  filter {
    name  = "ip_address_id"
    value = var.ip_address_id
  }
}

output "forward" {
  value = data.cloudstack_port_forward.found.forward
}
