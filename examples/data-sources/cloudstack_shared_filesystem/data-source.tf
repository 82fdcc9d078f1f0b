data "cloudstack_shared_filesystem" "uploads" {
  name = "uploads"
}

output "export" {
  value = "${data.cloudstack_shared_filesystem.uploads.ip_address}:${data.cloudstack_shared_filesystem.uploads.path}"
}
