data "cloudstack_security_groups" "shop" {
  project = "shop"
}

output "names" {
  value = data.cloudstack_security_groups.shop.security_groups[*].name
}
