data "cloudstack_security_group_rules" "shop" {
  project = "shop"
}

output "ids" {
  value = data.cloudstack_security_group_rules.shop.ids
}
