variable "role_id" {
  type = string
}

data "cloudstack_role_permission" "found" {
  filter {
    name  = "role_id"
    value = var.role_id
  }
}

output "permission" {
  value = data.cloudstack_role_permission.found.permission
}
