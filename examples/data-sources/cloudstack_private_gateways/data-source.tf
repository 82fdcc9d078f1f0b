data "cloudstack_private_gateways" "shop" {
  project = "shop"
}

output "ip_addresses" {
  value = data.cloudstack_private_gateways.shop.private_gateways[*].ip_address
}
