data "cloudstack_affinity_groups" "shop" {
  project = "shop"
}

output "names" {
  value = data.cloudstack_affinity_groups.shop.affinity_groups[*].name
}
