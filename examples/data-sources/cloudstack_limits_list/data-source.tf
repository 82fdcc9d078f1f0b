data "cloudstack_limits_list" "shop" {
  project = "shop"
}

output "ids" {
  value = data.cloudstack_limits_list.shop.ids
}
