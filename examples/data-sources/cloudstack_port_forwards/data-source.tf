data "cloudstack_port_forwards" "shop" {
  project = "shop"
}

output "ids" {
  value = data.cloudstack_port_forwards.shop.ids
}
