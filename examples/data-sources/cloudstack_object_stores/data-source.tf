data "cloudstack_object_stores" "all" {}

output "names" {
  value = data.cloudstack_object_stores.all.object_stores[*].name
}
