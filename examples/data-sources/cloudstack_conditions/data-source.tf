data "cloudstack_conditions" "shop" {
  project = "shop"
}

output "ids" {
  value = data.cloudstack_conditions.shop.ids
}
