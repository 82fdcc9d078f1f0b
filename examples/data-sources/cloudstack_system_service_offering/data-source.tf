data "cloudstack_system_service_offering" "router" {
  name = "Large router"
}

output "id" {
  value = data.cloudstack_system_service_offering.router.id
}
