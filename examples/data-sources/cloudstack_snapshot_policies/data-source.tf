data "cloudstack_snapshot_policies" "shop" {
  project = "shop"
}

output "ids" {
  value = data.cloudstack_snapshot_policies.shop.ids
}
