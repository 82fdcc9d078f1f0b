data "cloudstack_vpn_customer_gateways" "shop" {
  project = "shop"
}

output "names" {
  value = data.cloudstack_vpn_customer_gateways.shop.vpn_customer_gateways[*].name
}
