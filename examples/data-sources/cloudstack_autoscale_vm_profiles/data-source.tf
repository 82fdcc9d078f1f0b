data "cloudstack_autoscale_vm_profiles" "shop" {
  project = "shop"
}

output "ids" {
  value = data.cloudstack_autoscale_vm_profiles.shop.ids
}
