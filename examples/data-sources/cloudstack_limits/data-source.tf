variable "domain_id" {
  type = string
}

data "cloudstack_limits" "instances" {
  type      = "instance"
  domain_id = var.domain_id
}
