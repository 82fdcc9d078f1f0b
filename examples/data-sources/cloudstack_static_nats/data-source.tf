data "cloudstack_static_nats" "shop" {
  project = "shop"
}

output "ids" {
  value = data.cloudstack_static_nats.shop.ids
}
