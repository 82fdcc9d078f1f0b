data "cloudstack_network_offerings" "in_zone" {
  zone = "zone-1"
}

output "names" {
  value = data.cloudstack_network_offerings.in_zone.network_offerings[*].name
}
