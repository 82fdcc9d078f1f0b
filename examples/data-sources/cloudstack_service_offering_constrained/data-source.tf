data "cloudstack_service_offering_constrained" "flexible" {
  name = "flexible"
}

output "max_memory" {
  value = data.cloudstack_service_offering_constrained.flexible.max_memory
}
