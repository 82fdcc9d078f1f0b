data "cloudstack_disk_offerings" "in_zone" {
  zone = "zone-1"
}

output "names" {
  value = data.cloudstack_disk_offerings.in_zone.disk_offerings[*].name
}
