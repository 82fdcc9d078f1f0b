variable "ip_address_id" {
  type = string
}

variable "virtual_machine_id" {
  type = string
}

resource "cloudstack_port_forward" "web" {
  ip_address_id = var.ip_address_id

  forward {
    protocol           = "tcp"
    public_port        = 2222
    private_port       = 22
    virtual_machine_id = var.virtual_machine_id
  }
}

# A forward does not open the firewall.
resource "cloudstack_firewall" "web" {
  ip_address_id = var.ip_address_id

  rule {
    protocol  = "tcp"
    cidr_list = ["198.51.100.0/24"]
    ports     = ["2222"]
  }
}
