variable "domain_id" {
  type = string
}

data "cloudstack_limits" "machines" {
  type      = "instance"
  domain_id = var.domain_id
}
