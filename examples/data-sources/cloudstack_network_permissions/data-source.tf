data "cloudstack_network_permissions" "fra1" {
  zone = "fra1"
}

output "accounts" {
  value = data.cloudstack_network_permissions.fra1.network_permissions[*].account
}
