variable "zone_id" {
  type = string
}

resource "cloudstack_zone_ipv4_subnet" "routed" {
  zone_id = var.zone_id
  subnet  = "172.20.0.0/16"
}

resource "cloudstack_guest_ipv4_subnet" "office" {
  parent_id = cloudstack_zone_ipv4_subnet.routed.id
  subnet    = "172.20.8.0/24"
}

# The server picks a free subnet of this size.
resource "cloudstack_guest_ipv4_subnet" "spare" {
  parent_id = cloudstack_zone_ipv4_subnet.routed.id
  cidr_size = 26
}
