data "cloudstack_service_offerings" "in_zone" {
  zone = "zone-1"
}

output "names" {
  value = data.cloudstack_service_offerings.in_zone.service_offerings[*].name
}
