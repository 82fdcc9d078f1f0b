variable "vpc_id" {
  type = string
}

variable "acl_id" {
  type = string
}

resource "cloudstack_private_gateway" "backbone" {
  vpc_id     = var.vpc_id
  acl_id     = var.acl_id
  vlan       = "300"
  gateway    = "172.16.0.1"
  ip_address = "172.16.0.2"
  netmask    = "255.255.255.0"
}
