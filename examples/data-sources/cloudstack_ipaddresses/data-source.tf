data "cloudstack_ipaddresses" "shop" {
  project = "shop"
}

output "ip_addresses" {
  value = data.cloudstack_ipaddresses.shop.ipaddresses[*].ip_address
}
