variable "network_id" {
  type = string
}

resource "cloudstack_routing_firewall" "web" {
  network_id = var.network_id

  rule {
    protocol  = "tcp"
    ports     = ["80", "443"]
    cidr_list = ["0.0.0.0/0"]
  }

  rule {
    protocol  = "tcp"
    ports     = ["22"]
    cidr_list = ["198.51.100.0/24"]
  }

  rule {
    traffic_type = "egress"
    protocol     = "all"
    cidr_list    = ["0.0.0.0/0"]
  }
}
