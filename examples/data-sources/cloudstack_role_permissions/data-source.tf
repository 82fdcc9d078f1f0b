data "cloudstack_role_permissions" "all" {}

output "ids" {
  value = data.cloudstack_role_permissions.all.ids
}
