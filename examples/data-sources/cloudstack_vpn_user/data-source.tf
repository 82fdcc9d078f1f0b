data "cloudstack_vpn_user" "found" {
  filter {
    name  = "username"
    value = "^remote$"
  }
}

output "id" {
  value = data.cloudstack_vpn_user.found.id
}
