data "cloudstack_project" "shop" {
  name = "shop"
}

output "project_id" {
  value = data.cloudstack_project.shop.id
}
