data "cloudstack_os_mappings" "all" {}

output "os_names" {
  value = data.cloudstack_os_mappings.all.os_mappings[*].os_name
}
