data "cloudstack_extensions" "all" {}

output "ids" {
  value = data.cloudstack_extensions.all.ids
}
