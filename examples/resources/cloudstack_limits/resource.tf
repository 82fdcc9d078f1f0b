variable "domain_id" {
  type = string
}

resource "cloudstack_limits" "instances" {
  type      = "instance"
  max       = 50
  domain_id = var.domain_id
}
