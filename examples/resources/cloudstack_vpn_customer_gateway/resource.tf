variable "shared_key" {
  type      = string
  sensitive = true
}

resource "cloudstack_vpn_customer_gateway" "office" {
  name       = "office"
  gateway    = "198.51.100.10"
  cidr       = "192.168.0.0/16"
  ike_policy = "aes256-sha256;modp2048"
  esp_policy = "aes256-sha256;modp2048"
  ipsec_psk  = var.shared_key
}
