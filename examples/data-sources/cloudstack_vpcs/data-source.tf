data "cloudstack_vpcs" "shop" {
  project = "shop"
}

output "names" {
  value = data.cloudstack_vpcs.shop.vpcs[*].name
}
