data "cloudstack_disk" "data" {
  name = "data"
}

output "size" {
  value = data.cloudstack_disk.data.size
}
