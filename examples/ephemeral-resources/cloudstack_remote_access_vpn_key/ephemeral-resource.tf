variable "ip_address_id" {
  type = string
}

resource "cloudstack_remote_access_vpn" "office" {
  ip_address_id       = var.ip_address_id
  store_preshared_key = false
}

# Pass this key to a write-only argument of a secret store.
ephemeral "cloudstack_remote_access_vpn_key" "office" {
  remote_access_vpn_id = cloudstack_remote_access_vpn.office.id
}
