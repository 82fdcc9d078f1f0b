variable "physical_network_id" {
  type = string
}

resource "cloudstack_network_service_provider_state" "router" {
  name                = "VirtualRouter"
  physical_network_id = var.physical_network_id
  enabled             = true
}
