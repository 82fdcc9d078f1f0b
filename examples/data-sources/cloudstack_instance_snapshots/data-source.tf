data "cloudstack_instance_snapshots" "shop" {
  project = "shop"
}

output "names" {
  value = data.cloudstack_instance_snapshots.shop.instance_snapshots[*].name
}
