data "cloudstack_disk_offering" "small" {
  name = "Small"
}

output "size" {
  value = data.cloudstack_disk_offering.small.disk_size
}
