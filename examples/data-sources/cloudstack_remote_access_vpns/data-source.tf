data "cloudstack_remote_access_vpns" "shop" {
  project = "shop"
}

output "public_ips" {
  value = data.cloudstack_remote_access_vpns.shop.remote_access_vpns[*].public_ip
}
