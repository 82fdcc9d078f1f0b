# The stored state belongs to this configuration, so neither may be edited. See README.md.

provider "cloudstack" {
  zone = "Sandbox-simulator"
  default_tags {
    tags = { team = "a" }
  }
}

resource "cloudstack_network" "front" {
  name             = "front"
  cidr             = "10.1.1.0/24"
  network_offering = "DefaultIsolatedNetworkOfferingWithSourceNatService"
  project          = "terraform"
}

resource "cloudstack_vpc" "main" {
  name         = "main"
  cidr         = "10.9.0.0/16"
  vpc_offering = "Default VPC offering"
  project      = cloudstack_network.front.project
}

resource "cloudstack_network_acl" "acl" {
  count  = 2
  name   = "acl-${count.index}"
  vpc_id = cloudstack_vpc.main.id
}

resource "cloudstack_network_acl_rule" "old" {
  acl_id = cloudstack_network_acl.acl[0].id
  rule {
    cidr_list = ["10.0.0.0/8"]
    protocol  = "tcp"
    ports     = ["80", "443"]
  }
}

resource "cloudstack_network_acl_ruleset" "new" {
  acl_id = cloudstack_network_acl.acl[1].id
  rule {
    rule_number = 10
    cidr_list   = ["10.0.0.0/8"]
    protocol    = "all"
  }
}

resource "cloudstack_network" "tier" {
  name             = "tier"
  cidr             = "10.9.1.0/24"
  vpc_id           = cloudstack_vpc.main.id
  acl_id           = cloudstack_network_acl.acl[0].id
  network_offering = "DefaultIsolatedNetworkOfferingForVpcNetworks"
}

# These have no parent, so they borrow the network's project.

resource "cloudstack_ssh_keypair" "key" {
  name       = "key"
  public_key = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIOMqqnkVzrm0SdG6UOoqKLsabgH5C9okWi0dh2l9GKJl"
  project    = cloudstack_network.front.project
}

resource "cloudstack_affinity_group" "apart" {
  name    = "apart"
  type    = "host anti-affinity"
  project = cloudstack_network.front.project
}

resource "cloudstack_security_group" "group" {
  name    = "group"
  project = cloudstack_network.front.project
}

resource "cloudstack_security_group_rule" "ssh" {
  security_group_id = cloudstack_security_group.group.id
  rule {
    cidr_list = ["10.0.0.0/8"]
    protocol  = "tcp"
    ports     = ["22"]
  }
}

data "cloudstack_project" "this" {
  name = cloudstack_network.front.project
}

resource "cloudstack_user_data" "boot" {
  name       = "boot"
  userdata   = "#!/bin/sh"
  project_id = data.cloudstack_project.this.id
}

resource "cloudstack_template" "base" {
  name       = "base"
  format     = "VHD"
  hypervisor = "Simulator"
  os_type    = "CentOS 5.6 (64-bit)"
  url        = "http://images.example.com/base.vhd"
  project    = cloudstack_network.front.project
}

resource "cloudstack_instance" "web" {
  name               = "web"
  template           = cloudstack_template.base.name
  service_offering   = "Small Instance"
  network_id         = cloudstack_network.front.id
  keypair            = cloudstack_ssh_keypair.key.name
  affinity_group_ids = [cloudstack_affinity_group.apart.id]
  userdata_id        = cloudstack_user_data.boot.id
  expunge            = true
}

resource "cloudstack_instance_schedule" "night" {
  virtual_machine_id = cloudstack_instance.web.id
  action             = "stop"
  schedule           = "0 19 * * *"
  start_date         = "2090-01-01 00:00:00"
  timezone           = "UTC"
}

resource "cloudstack_nic" "tier" {
  virtual_machine_id = cloudstack_instance.web.id
  network_id         = cloudstack_network.tier.id
}

resource "cloudstack_secondary_ipaddress" "second" {
  virtual_machine_id = cloudstack_instance.web.id
}

resource "cloudstack_disk" "data" {
  name               = "data"
  disk_offering      = "Small"
  attach             = true
  virtual_machine_id = cloudstack_instance.web.id
}

data "cloudstack_zone" "this" {
  name = "Sandbox-simulator"
}

data "cloudstack_disk_offering" "small" {
  name = "Small"
}

resource "cloudstack_volume" "logs" {
  name             = "logs"
  zone_id          = data.cloudstack_zone.this.id
  disk_offering_id = data.cloudstack_disk_offering.small.id
  project          = cloudstack_network.front.project
}

resource "cloudstack_attach_volume" "logs" {
  volume_id          = cloudstack_volume.logs.id
  virtual_machine_id = cloudstack_instance.web.id
}

resource "cloudstack_snapshot_policy" "nightly" {
  volume_id     = cloudstack_disk.data.id
  interval_type = "DAILY"
  schedule      = "30:02"
  timezone      = "UTC"
  max_snaps     = 7
}

resource "cloudstack_volume_snapshot" "data" {
  name      = "before"
  volume_id = cloudstack_disk.data.id
}

resource "cloudstack_instance_snapshot" "web" {
  name               = "before"
  virtual_machine_id = cloudstack_instance.web.id

  # An instance with a snapshot takes no further disk or interface.
  depends_on = [cloudstack_attach_volume.logs, cloudstack_nic.tier, cloudstack_volume_snapshot.data]
}

resource "cloudstack_ipaddress" "public" {
  count      = 2
  network_id = cloudstack_network.front.id
  depends_on = [cloudstack_instance.web]
}

resource "cloudstack_static_nat" "web" {
  ip_address_id      = cloudstack_ipaddress.public[0].id
  virtual_machine_id = cloudstack_instance.web.id
}

resource "cloudstack_port_forward" "ssh" {
  ip_address_id = cloudstack_ipaddress.public[1].id
  forward {
    protocol           = "tcp"
    public_port        = 2222
    private_port       = 22
    virtual_machine_id = cloudstack_instance.web.id
  }
}

resource "cloudstack_loadbalancer_rule" "http" {
  name          = "http"
  ip_address_id = cloudstack_ipaddress.public[1].id
  algorithm     = "roundrobin"
  public_port   = 80
  private_port  = 80
  member_ids    = [cloudstack_instance.web.id]
}

resource "cloudstack_firewall" "in" {
  ip_address_id = cloudstack_ipaddress.public[1].id
  rule {
    cidr_list = ["0.0.0.0/0"]
    protocol  = "tcp"
    ports     = ["80", "2222"]
  }
}

resource "cloudstack_egress_firewall" "out" {
  network_id = cloudstack_network.front.id
  rule {
    cidr_list = ["0.0.0.0/0"]
    protocol  = "all"
  }
}

# What follows is there for its private state.

variable "finished" {
  description = "False while the recording stops an instance that then fails to start."
  default     = true
}

variable "declare_unreported" {
  description = "Declares what an import cannot learn, which replaces all but an imported resource."
  default     = false
}

locals {
  template = "CentOS 5.6 (64-bit) no GUI (Simulator)"
}

resource "cloudstack_network" "imported" {
  name             = "imported"
  cidr             = "10.1.2.0/24"
  network_offering = "DefaultIsolatedNetworkOfferingWithSourceNatService"
  vlan             = var.declare_unreported ? 150 : null
}

resource "cloudstack_instance" "imported" {
  name             = "imported"
  template         = local.template
  service_offering = "Small Instance"
  network_id       = cloudstack_network.imported.id
  properties       = var.declare_unreported ? { a = "1" } : null
}

resource "cloudstack_volume" "existing" {
  name             = "existing"
  zone_id          = data.cloudstack_zone.this.id
  disk_offering_id = data.cloudstack_disk_offering.small.id
  project          = cloudstack_network.front.project
}

resource "cloudstack_instance" "full" {
  name                        = "full"
  template                    = local.template
  service_offering            = "Small Instance"
  network_id                  = cloudstack_network.front.id
  user_data                   = "#!/bin/full"
  root_disk_size              = 9
  associate_public_ip_address = true
  lease_duration              = 7
  lease_expiry_action         = "STOP"
  tags                        = { a = "1" }

  data_disk {
    name          = "own"
    disk_offering = "Custom"
    size          = 3
    device_id     = 5
  }
  data_disk {
    volume_id = cloudstack_volume.existing.id
  }
}

data "cloudstack_network" "ipv6" {
  name = "Shared network"
  zone = "Sandbox-security-groups"
}

resource "cloudstack_instance" "ipv6" {
  name             = "ipv6"
  template         = local.template
  service_offering = "Small Instance"
  zone             = "Sandbox-security-groups"

  network_interface {
    network_id  = data.cloudstack_network.ipv6.id
    ip6_address = "fd00:20::99"
  }
}

resource "cloudstack_instance" "drifted" {
  name             = "drifted"
  template         = local.template
  service_offering = "Small Instance"
  network_id       = cloudstack_network.front.id
  user_data        = "#!/bin/declared"

  lifecycle {
    ignore_changes = [user_data]
  }
}

variable "owed_offering" {
  default = "Medium Instance"
}

resource "cloudstack_instance" "owed" {
  name             = "owed"
  template         = local.template
  service_offering = var.owed_offering
  network_id       = cloudstack_network.front.id
  power_state      = var.finished ? "stopped" : null
}

resource "cloudstack_ipaddress" "managed" {
  network_id = cloudstack_network.front.id
  depends_on = [cloudstack_instance.web]
}

resource "cloudstack_firewall" "managed" {
  ip_address_id = cloudstack_ipaddress.managed.id
  managed       = true
  rule {
    cidr_list = ["10.0.0.0/8"]
    protocol  = "tcp"
    ports     = ["22"]
  }
}

# These are served by the 0.6.0 code.

resource "cloudstack_project" "legacy" {
  name        = "legacy"
  displaytext = "legacy"
}

resource "cloudstack_disk_offering" "legacy" {
  name         = "legacy"
  display_text = "legacy"
  disk_size    = 7
}
