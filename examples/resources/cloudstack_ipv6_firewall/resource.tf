variable "network_id" {
  type = string
}

resource "cloudstack_ipv6_firewall" "web" {
  network_id = var.network_id

  rule {
    protocol  = "tcp"
    ports     = ["80", "443"]
    cidr_list = ["::/0"]
  }

  rule {
    protocol  = "tcp"
    ports     = ["22"]
    cidr_list = ["2001:db8:1::/48"]
  }

  rule {
    traffic_type = "egress"
    protocol     = "all"
    cidr_list    = ["::/0"]
  }
}
