# A web server that the world reaches over IPv6, and through static NAT over IPv4.

terraform {
  required_providers {
    cloudstack = { source = "cloudstack/cloudstack", version = "~> 1.0" }
  }
}

# The defaults suit the simulator.
variable "zone" { default = "Sandbox-simulator" }
variable "template" { default = "CentOS 5.6 (64-bit) no GUI (Simulator)" }
variable "service_offering" { default = "Small Instance" }

variable "network_offering" {
  description = "An offering for isolated networks whose internet_protocol is DualStack."
  default     = "Dual stack network"
}

resource "cloudstack_network" "web" {
  name             = "dual-stack"
  zone             = var.zone
  cidr             = "10.60.0.0/24"
  network_offering = var.network_offering
  source_nat_ip    = true
}

resource "cloudstack_instance" "web" {
  name_prefix                 = "web-"
  zone                        = var.zone
  template                    = var.template
  service_offering            = var.service_offering
  network_id                  = cloudstack_network.web.id
  associate_public_ip_address = true
  expunge                     = true
}

resource "cloudstack_firewall" "web" {
  ip_address_id = cloudstack_instance.web.public_ip_id

  rule {
    protocol  = "tcp"
    ports     = ["80", "443"]
    cidr_list = ["0.0.0.0/0"]
  }
}

resource "cloudstack_ipv6_firewall" "web" {
  network_id = cloudstack_network.web.id

  rule {
    protocol  = "tcp"
    ports     = ["80", "443"]
    cidr_list = ["::/0"]
  }
}

output "addresses" {
  value = [cloudstack_instance.web.public_ip, cloudstack_instance.web.nics[0].ip6_address]
}
