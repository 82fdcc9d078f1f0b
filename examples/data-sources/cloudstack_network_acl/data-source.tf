data "cloudstack_network_acl" "web" {
  name = "web"
}

output "id" {
  value = data.cloudstack_network_acl.web.id
}
