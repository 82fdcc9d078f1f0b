data "cloudstack_secondary_storages" "in_zone" {
  zone = "zone-1"
}

output "names" {
  value = data.cloudstack_secondary_storages.in_zone.secondary_storages[*].name
}
