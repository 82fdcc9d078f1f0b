data "cloudstack_os_type" "debian" {
  description = "Debian GNU/Linux 12 (64-bit)"
}

output "id" {
  value = data.cloudstack_os_type.debian.id
}
