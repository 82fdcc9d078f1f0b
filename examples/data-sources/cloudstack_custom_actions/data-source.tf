data "cloudstack_custom_actions" "all" {}

output "ids" {
  value = data.cloudstack_custom_actions.all.ids
}
