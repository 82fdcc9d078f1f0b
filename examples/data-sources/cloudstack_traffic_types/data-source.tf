data "cloudstack_traffic_types" "in_zone" {
  zone = "zone-1"
}

output "ids" {
  value = data.cloudstack_traffic_types.in_zone.ids
}
