data "cloudstack_os_category" "found" {
  name = "Debian"
}

output "id" {
  value = data.cloudstack_os_category.found.id
}
