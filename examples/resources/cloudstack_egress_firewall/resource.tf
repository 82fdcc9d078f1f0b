variable "network_id" {
  type = string
}

resource "cloudstack_egress_firewall" "web" {
  network_id = var.network_id

  rule {
    protocol = "tcp"
    ports    = ["80", "443"]
  }

  rule {
    protocol       = "udp"
    ports          = ["53"]
    dest_cidr_list = ["192.0.2.53/32"]
  }
}
