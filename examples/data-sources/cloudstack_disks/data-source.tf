data "cloudstack_disks" "shop" {
  project = "shop"
}

output "names" {
  value = data.cloudstack_disks.shop.disks[*].name
}
