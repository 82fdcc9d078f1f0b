data "cloudstack_network_acl_rules" "shop" {
  project = "shop"
}

output "ids" {
  value = data.cloudstack_network_acl_rules.shop.ids
}
