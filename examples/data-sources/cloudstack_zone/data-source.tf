data "cloudstack_zone" "main" {
  name = "zone-1"
}

output "zone_id" {
  value = data.cloudstack_zone.main.id
}
