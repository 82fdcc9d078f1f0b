terraform {
  required_providers {
    cloudstack = { source = "cloudstack/cloudstack", version = "~> 1.0" }
  }
}

variable "zone" { type = string }
variable "service_offering" { type = string }
variable "template" { type = string }
variable "public_key" { type = string }
variable "ssh_from" { type = string }

resource "cloudstack_ssh_keypair" "first" {
  name       = "first"
  public_key = var.public_key
}

# Without network_id, CloudStack uses your account's network, and creates one if you have none.
resource "cloudstack_instance" "first" {
  name_prefix                 = "first-"
  zone                        = var.zone
  service_offering            = var.service_offering
  template                    = var.template
  keypair                     = cloudstack_ssh_keypair.first.name
  associate_public_ip_address = true
}

resource "cloudstack_firewall" "ssh" {
  ip_address_id = cloudstack_instance.first.public_ip_id

  rule {
    protocol  = "tcp"
    ports     = ["22"]
    cidr_list = [var.ssh_from]
  }
}

output "address" {
  value = cloudstack_instance.first.public_ip
}
