variable "network_id" {
  description = "The ID of an isolated network."
  type        = string
}

variable "instance_id" {
  description = "The ID of an instance."
  type        = string
}

resource "cloudstack_ipaddress" "bastion" {
  network_id = var.network_id
}

resource "cloudstack_static_nat" "bastion" {
  ip_address_id      = cloudstack_ipaddress.bastion.id
  virtual_machine_id = var.instance_id
}

resource "cloudstack_firewall" "bastion" {
  ip_address_id = cloudstack_ipaddress.bastion.id

  rule {
    cidr_list = ["203.0.113.0/24"]
    protocol  = "tcp"
    ports     = ["22"]
  }
}
