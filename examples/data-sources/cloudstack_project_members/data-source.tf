data "cloudstack_project_members" "shop" {
  project = "shop"
}

output "ids" {
  value = data.cloudstack_project_members.shop.ids
}
