data "cloudstack_storage_pools" "in_zone" {
  zone = "zone-1"
}

output "names" {
  value = data.cloudstack_storage_pools.in_zone.storage_pools[*].name
}
