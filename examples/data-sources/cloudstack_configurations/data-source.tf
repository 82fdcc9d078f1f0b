data "cloudstack_configurations" "all" {}

output "names" {
  value = data.cloudstack_configurations.all.configurations[*].name
}
