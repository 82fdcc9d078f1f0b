data "cloudstack_secondary_ipaddresses" "shop" {
  project = "shop"
}

output "ip_addresses" {
  value = data.cloudstack_secondary_ipaddresses.shop.secondary_ipaddresses[*].ip_address
}
