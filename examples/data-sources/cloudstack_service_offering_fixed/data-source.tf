data "cloudstack_service_offering_fixed" "small" {
  name = "small"
}

output "memory" {
  value = data.cloudstack_service_offering_fixed.small.memory
}
