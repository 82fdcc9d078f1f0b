data "cloudstack_service_offering_unconstrained" "custom" {
  name = "custom"
}

output "id" {
  value = data.cloudstack_service_offering_unconstrained.custom.id
}
