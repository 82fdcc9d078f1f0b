data "cloudstack_network_service_provider" "virtual_router" {
  name = "VirtualRouter"
  zone = "zone-1"
}

output "service_list" {
  value = data.cloudstack_network_service_provider.virtual_router.service_list
}
