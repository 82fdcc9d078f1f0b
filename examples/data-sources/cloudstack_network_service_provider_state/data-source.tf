data "cloudstack_network_service_provider_state" "virtual_router" {
  name = "VirtualRouter"
  zone = "zone-1"
}

output "enabled" {
  value = data.cloudstack_network_service_provider_state.virtual_router.enabled
}
