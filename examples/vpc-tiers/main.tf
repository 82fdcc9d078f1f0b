# A VPC with a public web tier, and a database tier that only the web tier reaches.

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
}

locals {
  tiers = {
    web = { cidr = "10.30.1.0/24", from = "0.0.0.0/0", ports = { 10 = "80", 20 = "443" } }
    db  = { cidr = "10.30.2.0/24", from = "10.30.1.0/24", ports = { 10 = "5432" } }
  }
}

resource "cloudstack_vpc" "main" {
  name         = "main"
  cidr         = "10.30.0.0/16"
  vpc_offering = "Default VPC offering"
}

resource "cloudstack_network_acl" "tier" {
  for_each = local.tiers

  name   = each.key
  vpc_id = cloudstack_vpc.main.id
}

resource "cloudstack_network_acl_ruleset" "tier" {
  for_each = local.tiers

  acl_id  = cloudstack_network_acl.tier[each.key].id
  managed = true

  dynamic "rule" {
    for_each = each.value.ports

    content {
      rule_number = rule.key
      cidr_list   = [each.value.from]
      protocol    = "tcp"
      port        = rule.value
    }
  }
}

resource "cloudstack_network" "tier" {
  for_each = local.tiers

  name             = each.key
  cidr             = each.value.cidr
  vpc_id           = cloudstack_vpc.main.id
  acl_id           = cloudstack_network_acl.tier[each.key].id
  network_offering = "DefaultIsolatedNetworkOfferingForVpcNetworksNoLB"
}

resource "cloudstack_instance" "web" {
  name                        = "web"
  template                    = var.template
  service_offering            = "Small Instance"
  network_id                  = cloudstack_network.tier["web"].id
  associate_public_ip_address = true
  expunge                     = true
}

resource "cloudstack_instance" "db" {
  name             = "db"
  template         = var.template
  service_offering = "Medium Instance"
  network_id       = cloudstack_network.tier["db"].id
  expunge          = true

  data_disk {
    name          = "db-data"
    disk_offering = "Medium"
  }
}

output "url" {
  value = "https://${cloudstack_instance.web.public_ip}/"
}
