data "cloudstack_template_permissions" "all" {}

output "accounts" {
  value = data.cloudstack_template_permissions.all.template_permissions[*].account
}
