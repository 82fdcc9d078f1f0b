data "cloudstack_security_group" "web" {
  name = "web"
}

output "security_group_id" {
  value = data.cloudstack_security_group.web.id
}
