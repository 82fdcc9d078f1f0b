# Web servers that follow their load, behind HTTPS. A virtual router ends TLS
# from CloudStack 4.22. To rotate the certificate, replace both files and apply.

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

variable "certificate_file" {
  type    = string
  default = "certificate.pem"
}

variable "key_file" {
  type    = string
  default = "key.pem"
}

provider "cloudstack" {
  zone = var.zone
}

resource "cloudstack_network" "web" {
  name             = "web"
  cidr             = "10.40.0.0/24"
  network_offering = "DefaultIsolatedNetworkOfferingWithSourceNatService"
  source_nat_ip    = true
}

resource "cloudstack_egress_firewall" "web" {
  network_id = cloudstack_network.web.id

  rule {
    cidr_list = [cloudstack_network.web.cidr]
    protocol  = "tcp"
    ports     = ["80", "443"]
  }
}

resource "cloudstack_firewall" "https" {
  ip_address_id = cloudstack_network.web.source_nat_ip_id

  rule {
    cidr_list = ["0.0.0.0/0"]
    protocol  = "tcp"
    ports     = ["443"]
  }
}

resource "cloudstack_ssl_certificate" "web" {
  name                   = "web"
  certificate            = file(var.certificate_file)
  private_key_wo         = file(var.key_file)
  private_key_wo_version = 1

  # The rule moves to a new certificate before the old one goes.
  lifecycle {
    create_before_destroy = true
  }
}

resource "cloudstack_loadbalancer_rule" "https" {
  name           = "https"
  ip_address_id  = cloudstack_network.web.source_nat_ip_id
  algorithm      = "leastconn"
  protocol       = "ssl"
  certificate_id = cloudstack_ssl_certificate.web.id
  public_port    = 443
  private_port   = 80

  # The members are the group's.
  member_ids = []

  stickiness {
    method = "SourceBased"
  }
}

data "cloudstack_counter" "cpu" {
  name = "VM CPU - average percentage"

  # Each provider of balancers has a counter of this name. A VPC's is VpcVirtualRouter.
  filter {
    name  = "counter_provider"
    value = "^VirtualRouter$"
  }
}

resource "cloudstack_condition" "cpu" {
  for_each = {
    scaleup   = { operator = "GT", percent = 70 }
    scaledown = { operator = "LT", percent = 20 }
  }

  counter_id          = data.cloudstack_counter.cpu.id
  relational_operator = each.value.operator
  threshold           = each.value.percent

  # The server deletes no condition that a policy uses.
  lifecycle {
    create_before_destroy = true
  }
}

resource "cloudstack_autoscale_policy" "cpu" {
  for_each = cloudstack_condition.cpu

  name          = "web-${each.key}"
  action        = each.key
  condition_ids = [each.value.id]
  duration      = 300

  # Nor a policy that a group uses.
  lifecycle {
    create_before_destroy = true
  }
}

resource "cloudstack_autoscale_vm_profile" "web" {
  template         = var.template
  service_offering = "Small Instance"

  user_data = <<-EOT
    #cloud-config
    packages: [nginx]
  EOT
}

resource "cloudstack_autoscale_vm_group" "web" {
  name                 = "web"
  lbrule_id            = cloudstack_loadbalancer_rule.https.id
  vm_profile_id        = cloudstack_autoscale_vm_profile.web.id
  min_members          = 2
  max_members          = 6
  scaleup_policy_ids   = [cloudstack_autoscale_policy.cpu["scaleup"].id]
  scaledown_policy_ids = [cloudstack_autoscale_policy.cpu["scaledown"].id]

  # Destroying the group expunges its instances.
  cleanup = true

  # The servers fetch their packages at first boot.
  depends_on = [cloudstack_egress_firewall.web]
}

output "url" {
  value = "https://${cloudstack_network.web.source_nat_ip_address}/"
}
