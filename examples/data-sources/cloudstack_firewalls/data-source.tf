data "cloudstack_firewalls" "shop" {
  project = "shop"
}

output "ids" {
  value = data.cloudstack_firewalls.shop.ids
}
