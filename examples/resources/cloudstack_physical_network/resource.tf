variable "zone_id" {
  type = string
}

resource "cloudstack_physical_network" "main" {
  name                   = "main"
  zone_id                = var.zone_id
  broadcast_domain_range = "ZONE"
  isolation_methods      = ["VLAN"]
  vlan                   = "100-200"
}
