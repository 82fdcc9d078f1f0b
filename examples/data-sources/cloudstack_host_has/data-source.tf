data "cloudstack_host_has" "in_zone" {
  zone = "zone-1"
}

output "ids" {
  value = data.cloudstack_host_has.in_zone.ids
}
