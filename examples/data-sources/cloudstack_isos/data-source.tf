data "cloudstack_isos" "shop" {
  project = "shop"
}

output "names" {
  value = data.cloudstack_isos.shop.isos[*].name
}
