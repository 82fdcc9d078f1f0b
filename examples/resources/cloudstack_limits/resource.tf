variable "domain_id" {
  type = string
}

resource "cloudstack_limits" "machines" {
  type      = "instance"
  max       = 50
  domain_id = var.domain_id
}
