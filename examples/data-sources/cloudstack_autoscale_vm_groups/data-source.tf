data "cloudstack_autoscale_vm_groups" "shop" {
  project = "shop"
}

output "names" {
  value = data.cloudstack_autoscale_vm_groups.shop.autoscale_vm_groups[*].name
}
