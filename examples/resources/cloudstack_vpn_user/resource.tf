variable "source_nat_ip_id" {
  type = string
}

variable "password" {
  type      = string
  ephemeral = true
}

resource "cloudstack_remote_access_vpn" "staff" {
  ip_address_id = var.source_nat_ip_id
}

resource "cloudstack_vpn_user" "laptop" {
  username            = "laptop"
  password_wo         = var.password
  password_wo_version = 1
}
