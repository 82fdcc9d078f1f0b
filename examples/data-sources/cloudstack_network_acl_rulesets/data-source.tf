data "cloudstack_network_acl_rulesets" "shop" {
  project = "shop"
}

output "ids" {
  value = data.cloudstack_network_acl_rulesets.shop.ids
}
