variable "ip_address_id" {
  type = string
}

resource "cloudstack_firewall" "web" {
  ip_address_id = var.ip_address_id

  rule {
    protocol  = "tcp"
    cidr_list = ["0.0.0.0/0"]
    ports     = ["80", "443"]
  }

  rule {
    protocol  = "icmp"
    cidr_list = ["198.51.100.0/24"]
    icmp_type = 8
    icmp_code = 0
  }
}
