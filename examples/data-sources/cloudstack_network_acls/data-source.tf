data "cloudstack_network_acls" "shop" {
  project = "shop"
}

output "names" {
  value = data.cloudstack_network_acls.shop.network_acls[*].name
}
