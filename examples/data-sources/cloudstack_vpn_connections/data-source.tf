data "cloudstack_vpn_connections" "shop" {
  project = "shop"
}

output "public_ips" {
  value = data.cloudstack_vpn_connections.shop.vpn_connections[*].public_ip
}
