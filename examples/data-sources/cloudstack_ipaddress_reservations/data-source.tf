data "cloudstack_ipaddress_reservations" "shop" {
  project = "shop"
}

output "addresses" {
  value = data.cloudstack_ipaddress_reservations.shop.ipaddress_reservations[*].ip_address
}
