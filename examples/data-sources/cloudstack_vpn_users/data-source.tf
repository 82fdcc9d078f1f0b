data "cloudstack_vpn_users" "shop" {
  project = "shop"
}

output "usernames" {
  value = data.cloudstack_vpn_users.shop.vpn_users[*].username
}
