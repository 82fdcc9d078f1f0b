variable "vpc_id" {
  type = string
}

variable "acl_id" {
  type = string
}

variable "backbone_network_id" {
  description = "The ID of one of your isolated or layer 2 networks."
  type        = string
}

resource "cloudstack_private_gateway" "backbone" {
  vpc_id                = var.vpc_id
  acl_id                = var.acl_id
  associated_network_id = var.backbone_network_id
  gateway               = "172.16.0.1"
  ip_address            = "172.16.0.2"
  netmask               = "255.255.255.0"
}

# A root administrator can link the VPC to a VLAN outside the cloud.
resource "cloudstack_private_gateway" "office" {
  vpc_id     = var.vpc_id
  acl_id     = var.acl_id
  vlan       = "300"
  gateway    = "172.16.1.1"
  ip_address = "172.16.1.2"
  netmask    = "255.255.255.0"
}
