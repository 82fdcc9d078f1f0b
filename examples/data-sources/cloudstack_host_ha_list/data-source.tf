data "cloudstack_host_ha_list" "in_zone" {
  zone = "zone-1"
}

output "ids" {
  value = data.cloudstack_host_ha_list.in_zone.ids
}
