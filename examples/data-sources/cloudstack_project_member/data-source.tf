data "cloudstack_project_member" "found" {
  project = "shop"

  filter {
    name  = "account"
    value = "^acme$"
  }
}

output "role_type" {
  value = data.cloudstack_project_member.found.role_type
}
