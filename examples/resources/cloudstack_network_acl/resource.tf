variable "vpc_id" {
  description = "The ID of a VPC."
  type        = string
}

resource "cloudstack_network_acl" "web" {
  name        = "web"
  description = "What may reach the web tier"
  vpc_id      = var.vpc_id
}
