data "cloudstack_management_ip_ranges" "in_zone" {
  zone = "zone-1"
}

output "ids" {
  value = data.cloudstack_management_ip_ranges.in_zone.ids
}
