list "cloudstack_vlan_ip_range" "in_zone" {
  provider = cloudstack

  config {
    zone = "zone-1"
  }
}
