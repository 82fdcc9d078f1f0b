data "cloudstack_guest_vlan_dedications" "in_zone" {
  zone = "zone-1"
}

output "ids" {
  value = data.cloudstack_guest_vlan_dedications.in_zone.ids
}
