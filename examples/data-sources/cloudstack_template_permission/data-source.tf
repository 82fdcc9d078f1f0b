data "cloudstack_template_permission" "found" {
  filter {
    name  = "account"
    value = "support"
  }
}

output "template_id" {
  value = data.cloudstack_template_permission.found.template_id
}
