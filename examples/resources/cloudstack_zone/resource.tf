resource "cloudstack_zone" "north" {
  name               = "north"
  network_type       = "Advanced"
  dns1               = "192.0.2.53"
  internal_dns1      = "10.0.0.53"
  guest_cidr_address = "10.1.1.0/24"
}
