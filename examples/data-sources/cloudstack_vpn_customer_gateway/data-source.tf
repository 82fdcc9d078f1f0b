data "cloudstack_vpn_customer_gateway" "office" {
  name = "office"
}

output "gateway" {
  value = data.cloudstack_vpn_customer_gateway.office.gateway
}
