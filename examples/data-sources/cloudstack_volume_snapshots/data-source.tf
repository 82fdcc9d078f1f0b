data "cloudstack_volume_snapshots" "shop" {
  project = "shop"
}

output "names" {
  value = data.cloudstack_volume_snapshots.shop.volume_snapshots[*].name
}
