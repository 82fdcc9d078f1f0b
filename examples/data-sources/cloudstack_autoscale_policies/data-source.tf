data "cloudstack_autoscale_policies" "shop" {
  project = "shop"
}

output "names" {
  value = data.cloudstack_autoscale_policies.shop.autoscale_policies[*].name
}
