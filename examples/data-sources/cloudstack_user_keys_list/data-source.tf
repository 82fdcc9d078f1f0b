data "cloudstack_user_keys_list" "all" {}

output "ids" {
  value = data.cloudstack_user_keys_list.all.ids
}
