data "cloudstack_network_service_provider_states" "in_zone" {
  zone = "zone-1"
}

output "names" {
  value = data.cloudstack_network_service_provider_states.in_zone.network_service_provider_states[*].name
}
