variable "domain_id" {
  type = string
}

data "cloudstack_quota" "platform" {
  account   = "platform"
  domain_id = var.domain_id
}
