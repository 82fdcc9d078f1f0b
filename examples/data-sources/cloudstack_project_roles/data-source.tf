data "cloudstack_project_roles" "all" {
  project = "shop"
}

output "ids" {
  value = data.cloudstack_project_roles.all.ids
}
