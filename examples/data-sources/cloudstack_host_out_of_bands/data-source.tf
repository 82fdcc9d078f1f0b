data "cloudstack_host_out_of_bands" "in_zone" {
  zone = "zone-1"
}

output "ids" {
  value = data.cloudstack_host_out_of_bands.in_zone.ids
}
