list "cloudstack_guest_vlan_dedication" "in_zone" {
  provider = cloudstack

  config {
    zone = "zone-1"
  }
}
