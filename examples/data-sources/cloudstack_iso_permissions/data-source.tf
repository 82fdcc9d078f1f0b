data "cloudstack_iso_permissions" "all" {}

output "accounts" {
  value = data.cloudstack_iso_permissions.all.iso_permissions[*].account
}
