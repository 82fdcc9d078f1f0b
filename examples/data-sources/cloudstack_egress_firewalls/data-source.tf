data "cloudstack_egress_firewalls" "shop" {
  project = "shop"
}

output "ids" {
  value = data.cloudstack_egress_firewalls.shop.ids
}
