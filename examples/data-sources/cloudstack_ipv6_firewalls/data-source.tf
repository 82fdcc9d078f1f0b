data "cloudstack_ipv6_firewalls" "shop" {
  project = "shop"
}

output "ids" {
  value = data.cloudstack_ipv6_firewalls.shop.ids
}
