data "cloudstack_roles" "all" {}

output "names" {
  value = data.cloudstack_roles.all.roles[*].name
}
