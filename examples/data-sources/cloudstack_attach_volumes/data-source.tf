data "cloudstack_attach_volumes" "shop" {
  project = "shop"
}

output "ids" {
  value = data.cloudstack_attach_volumes.shop.ids
}
