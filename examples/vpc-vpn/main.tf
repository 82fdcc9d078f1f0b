# A VPC that only an office reaches, through a site-to-site VPN.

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

variable "office" {
  description = "The public address of the office's router, and the network behind it."
  type        = object({ gateway = string, cidr = string })
  default     = { gateway = "198.51.100.10", cidr = "192.168.0.0/16" }
}

variable "shared_key" {
  description = "The key that both ends share. It stays out of state; to rotate it, raise ipsec_psk_wo_version."
  type        = string
  ephemeral   = true
}

provider "cloudstack" {
  zone = var.zone
}

resource "cloudstack_vpc" "main" {
  name         = "main"
  cidr         = "10.50.0.0/16"
  vpc_offering = "Default VPC offering"
}

resource "cloudstack_network_acl" "office" {
  name   = "office-only"
  vpc_id = cloudstack_vpc.main.id
}

resource "cloudstack_network_acl_ruleset" "office" {
  acl_id  = cloudstack_network_acl.office.id
  managed = true

  rule {
    rule_number = 10
    cidr_list   = [var.office.cidr]
    protocol    = "all"
  }
}

resource "cloudstack_network" "apps" {
  name             = "apps"
  cidr             = "10.50.1.0/24"
  vpc_id           = cloudstack_vpc.main.id
  acl_id           = cloudstack_network_acl.office.id
  network_offering = "DefaultIsolatedNetworkOfferingForVpcNetworksNoLB"
}

resource "cloudstack_instance" "intranet" {
  name             = "intranet"
  template         = var.template
  service_offering = "Small Instance"
  network_id       = cloudstack_network.apps.id

  # The tier cannot be deleted until its instances are expunged. An ordinary user
  # may do that only where allow.user.expunge.recover.vm is on.
  expunge = true
}

resource "cloudstack_vpn_gateway" "main" {
  vpc_id = cloudstack_vpc.main.id
}

resource "cloudstack_vpn_customer_gateway" "office" {
  name        = "office"
  gateway     = var.office.gateway
  cidr        = var.office.cidr
  ike_version = "ikev2"
  ike_policy  = "aes256-sha256;modp2048"
  esp_policy  = "aes256-sha256;modp2048"
  dpd         = true

  ipsec_psk_wo         = var.shared_key
  ipsec_psk_wo_version = 1
}

resource "cloudstack_vpn_connection" "office" {
  vpn_gateway_id      = cloudstack_vpn_gateway.main.id
  customer_gateway_id = cloudstack_vpn_customer_gateway.office.id
}

output "peer" {
  description = "What the office's router needs to know of this end."
  value       = { gateway = cloudstack_vpn_gateway.main.public_ip, cidr = cloudstack_vpc.main.cidr }
}

output "intranet" {
  value = cloudstack_instance.intranet.ip_address
}
