data "cloudstack_instance_groups" "shop" {
  project = "shop"
}

output "names" {
  value = data.cloudstack_instance_groups.shop.instance_groups[*].name
}
