data "cloudstack_routers" "zone" {
  zone = "zone-1"
}

output "outdated" {
  value = [for router in data.cloudstack_routers.zone.routers : router.name if router.requires_upgrade]
}
