data "cloudstack_vpn_gateways" "shop" {
  project = "shop"
}

output "public_ips" {
  value = data.cloudstack_vpn_gateways.shop.vpn_gateways[*].public_ip
}
