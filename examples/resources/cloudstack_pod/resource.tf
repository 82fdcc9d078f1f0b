variable "zone_id" {
  type = string
}

resource "cloudstack_pod" "rack" {
  name             = "rack-1"
  zone_id          = var.zone_id
  allocation_state = "Enabled"
  gateway          = "10.0.1.1"
  netmask          = "255.255.255.0"
  start_ip         = "10.0.1.10"
  end_ip           = "10.0.1.99"
}
