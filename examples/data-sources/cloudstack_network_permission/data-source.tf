data "cloudstack_network_permission" "found" {
  filter {
    name  = "account"
    value = "support"
  }
}

output "network_id" {
  value = data.cloudstack_network_permission.found.network_id
}
