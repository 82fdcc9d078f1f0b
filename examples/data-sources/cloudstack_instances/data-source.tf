data "cloudstack_instances" "web" {
  tags = { role = "web" }

  filter {
    name  = "state"
    value = "^Running$"
  }
}

output "addresses" {
  value = data.cloudstack_instances.web.instances[*].ip_address
}
