data "cloudstack_object_store" "main" {
  name = "main"
}

output "id" {
  value = data.cloudstack_object_store.main.id
}
