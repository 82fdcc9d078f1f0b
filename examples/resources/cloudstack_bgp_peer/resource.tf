variable "zone_id" {
  type = string
}

variable "bgp_password" {
  type      = string
  sensitive = true
  ephemeral = true
}

resource "cloudstack_bgp_peer" "edge" {
  zone_id             = var.zone_id
  as_number           = 64500
  ip_address          = "192.0.2.1"
  password_wo         = var.bgp_password
  password_wo_version = 1
}

# The offering has network_mode = "ROUTED" and routing_mode = "Dynamic".
resource "cloudstack_network" "routed" {
  name             = "routed"
  network_offering = "Routed with BGP"
  zone             = var.zone_id
  cidr_size        = 26
  bgp_peer_ids     = [cloudstack_bgp_peer.edge.id]
}
