data "cloudstack_volumes" "shop" {
  project = "shop"
}

output "names" {
  value = data.cloudstack_volumes.shop.volumes[*].name
}
