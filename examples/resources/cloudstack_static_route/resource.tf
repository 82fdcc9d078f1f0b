variable "private_gateway_id" {
  type = string
}

resource "cloudstack_static_route" "office" {
  cidr       = "192.168.0.0/16"
  gateway_id = var.private_gateway_id
}
