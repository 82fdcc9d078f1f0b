variable "role_id" {
  type = string
}

variable "domain_id" {
  type = string
}

variable "password" {
  type      = string
  sensitive = true
}

resource "cloudstack_account" "platform" {
  account      = "platform"
  account_type = 0
  role_id      = var.role_id
  domain_id    = var.domain_id
  username     = "platform-admin"
  password     = var.password
  email        = "platform@example.com"
  first_name   = "Platform"
  last_name    = "Team"
}
