data "cloudstack_instance_group" "web" {
  name = "web"
}

output "group_id" {
  value = data.cloudstack_instance_group.web.id
}
