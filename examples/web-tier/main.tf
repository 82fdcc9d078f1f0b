# Web servers behind a load balancer, in an isolated network.

terraform {
  required_providers {
    cloudstack = {
      source  = "cloudstack/cloudstack"
      version = "~> 1.0"
    }
  }
}

variable "zone" {
  type    = string
  default = "Sandbox-simulator"
}

variable "template" {
  type    = string
  default = "CentOS 5.6 (64-bit) no GUI (Simulator)"
}

provider "cloudstack" {
  zone = var.zone

  default_tags {
    tags = { stack = "web-tier" }
  }
}

resource "cloudstack_network" "web" {
  name             = "web"
  cidr             = "10.20.0.0/24"
  network_offering = "DefaultIsolatedNetworkOfferingWithSourceNatService"
}

resource "cloudstack_affinity_group" "apart" {
  name = "web-apart"
  type = "host anti-affinity"
}

resource "cloudstack_instance" "web" {
  count = 3

  name               = "web-${count.index + 1}"
  template           = var.template
  service_offering   = "Small Instance"
  network_id         = cloudstack_network.web.id
  affinity_group_ids = [cloudstack_affinity_group.apart.id]
  expunge            = true

  user_data = <<-EOT
    #cloud-config
    packages: [nginx]
  EOT

  # The servers fetch their packages at first boot.
  depends_on = [cloudstack_egress_firewall.web]
}

resource "cloudstack_egress_firewall" "web" {
  network_id = cloudstack_network.web.id

  rule {
    cidr_list = [cloudstack_network.web.cidr]
    protocol  = "tcp"
    ports     = ["80", "443"]
  }
}

resource "cloudstack_ipaddress" "front" {
  network_id = cloudstack_network.web.id

  # By then the network has its source NAT address, so this one is its own.
  depends_on = [cloudstack_instance.web]
}

resource "cloudstack_loadbalancer_rule" "http" {
  name          = "http"
  ip_address_id = cloudstack_ipaddress.front.id
  algorithm     = "roundrobin"
  public_port   = 80
  private_port  = 80
  member_ids    = cloudstack_instance.web[*].id
}

# A balancer opens no port by itself.
resource "cloudstack_firewall" "front" {
  ip_address_id = cloudstack_ipaddress.front.id

  rule {
    cidr_list = ["0.0.0.0/0"]
    protocol  = "tcp"
    ports     = ["80"]
  }
}

output "url" {
  value = "http://${cloudstack_ipaddress.front.ip_address}/"
}
