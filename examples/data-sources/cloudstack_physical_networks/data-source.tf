data "cloudstack_physical_networks" "in_zone" {
  zone = "zone-1"
}

output "names" {
  value = data.cloudstack_physical_networks.in_zone.physical_networks[*].name
}
