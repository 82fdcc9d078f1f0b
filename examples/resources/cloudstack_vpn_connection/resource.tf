variable "vpn_gateway_id" {
  type = string
}

variable "customer_gateway_id" {
  type = string
}

resource "cloudstack_vpn_connection" "office" {
  vpn_gateway_id      = var.vpn_gateway_id
  customer_gateway_id = var.customer_gateway_id
}
