data "cloudstack_routing_firewalls" "shop" {
  project = "shop"
}

output "ids" {
  value = data.cloudstack_routing_firewalls.shop.ids
}
