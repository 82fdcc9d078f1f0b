data "cloudstack_loadbalancers" "shop" {
  project = "shop"
}

output "names" {
  value = data.cloudstack_loadbalancers.shop.loadbalancers[*].name
}
