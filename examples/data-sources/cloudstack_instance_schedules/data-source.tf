data "cloudstack_instance_schedules" "shop" {
  project = "shop"
}

output "ids" {
  value = data.cloudstack_instance_schedules.shop.ids
}
