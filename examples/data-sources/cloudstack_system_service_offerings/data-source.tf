data "cloudstack_system_service_offerings" "all" {}

output "names" {
  value = data.cloudstack_system_service_offerings.all.system_service_offerings[*].name
}
