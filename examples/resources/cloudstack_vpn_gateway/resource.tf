variable "vpc_id" {
  type = string
}

resource "cloudstack_vpn_gateway" "main" {
  vpc_id = var.vpc_id
}
