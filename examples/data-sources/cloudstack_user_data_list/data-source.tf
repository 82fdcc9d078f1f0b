data "cloudstack_user_data_list" "shop" {
  project = "shop"
}

output "names" {
  value = data.cloudstack_user_data_list.shop.user_data_list[*].name
}
