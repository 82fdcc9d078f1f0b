data "cloudstack_loadbalancer_rules" "shop" {
  project = "shop"
}

output "names" {
  value = data.cloudstack_loadbalancer_rules.shop.loadbalancer_rules[*].name
}
