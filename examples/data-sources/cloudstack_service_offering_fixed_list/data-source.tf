data "cloudstack_service_offering_fixed_list" "in_zone" {
  zone = "zone-1"
}

output "names" {
  value = data.cloudstack_service_offering_fixed_list.in_zone.service_offering_fixed_list[*].name
}
