variable "zone_id" {
  type = string
}

resource "cloudstack_ipv6_prefix" "guests" {
  zone_id = var.zone_id
  prefix  = "2001:db8:100::/48"
}
