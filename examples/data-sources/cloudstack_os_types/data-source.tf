data "cloudstack_os_types" "all" {}

output "names" {
  value = data.cloudstack_os_types.all.os_types[*].description
}
