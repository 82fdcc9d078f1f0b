data "cloudstack_backup_policies" "shop" {
  project = "shop"
}

output "ids" {
  value = data.cloudstack_backup_policies.shop.ids
}
