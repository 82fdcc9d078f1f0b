data "cloudstack_extension_registrations" "all" {}

output "ids" {
  value = data.cloudstack_extension_registrations.all.ids
}
