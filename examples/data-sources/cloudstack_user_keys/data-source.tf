variable "user_id" {
  type = string
}

data "cloudstack_user_keys" "found" {
  filter {
    name  = "user_id"
    value = var.user_id
  }
}

output "id" {
  value = data.cloudstack_user_keys.found.id
}
