data "cloudstack_nics" "shop" {
  project = "shop"
}

output "ip_addresses" {
  value = data.cloudstack_nics.shop.nics[*].ip_address
}
