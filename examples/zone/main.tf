# An advanced KVM zone, from nothing to enabled in one apply. It takes a root administrator.

terraform {
  required_providers {
    cloudstack = {
      source  = "cloudstack/cloudstack"
      version = "~> 1.0"
    }
  }
}

variable "host_password" {
  description = "The password of root on the hosts. It is kept out of the plan and the state."
  type        = string
  ephemeral   = true
}

variable "hosts" {
  description = "The addresses of the hosts."
  type        = set(string)
  default     = ["10.20.0.11", "10.20.0.12"]
}

resource "cloudstack_zone" "west" {
  name               = "west"
  network_type       = "Advanced"
  dns1               = "9.9.9.9"
  internal_dns1      = "10.20.0.2"
  guest_cidr_address = "10.1.1.0/24"
  allocation_state   = "Enabled"
}

resource "cloudstack_physical_network" "main" {
  name              = "main"
  zone_id           = cloudstack_zone.west.id
  isolation_methods = ["VLAN"]
  vlan              = "100-199"
  state             = "Enabled"
}

resource "cloudstack_traffic_type" "main" {
  for_each = { Management = "cloudbr0", Storage = "cloudbr2", Public = "cloudbr1", Guest = "cloudbr1" }

  physical_network_id = cloudstack_physical_network.main.id
  traffic_type        = each.key
  kvm_network_label   = each.value
}

resource "cloudstack_network_service_provider_state" "main" {
  for_each = toset(["VirtualRouter", "VpcVirtualRouter", "InternalLbVm"])

  physical_network_id = cloudstack_physical_network.main.id
  name                = each.key
  enabled             = true
}

resource "cloudstack_vlan_ip_range" "public" {
  zone_id             = cloudstack_zone.west.id
  physical_network_id = cloudstack_traffic_type.main["Public"].physical_network_id
  for_virtual_network = true
  vlan                = "50"
  gateway             = "203.0.113.1"
  netmask             = "255.255.255.0"
  start_ip            = "203.0.113.10"
  end_ip              = "203.0.113.200"
}

resource "cloudstack_pod" "rack1" {
  name     = "rack1"
  zone_id  = cloudstack_zone.west.id
  gateway  = "10.20.0.1"
  netmask  = "255.255.255.0"
  start_ip = "10.20.0.100"
  end_ip   = "10.20.0.199"
}

resource "cloudstack_storage_network_ip_range" "rack1" {
  pod_id   = cloudstack_pod.rack1.id
  gateway  = "10.21.0.1"
  netmask  = "255.255.255.0"
  start_ip = "10.21.0.100"
  end_ip   = "10.21.0.199"

  depends_on = [cloudstack_traffic_type.main]
}

resource "cloudstack_cluster" "kvm" {
  cluster_name = "kvm"
  cluster_type = "CloudManaged"
  hypervisor   = "KVM"
  zone_id      = cloudstack_zone.west.id
  pod_id       = cloudstack_pod.rack1.id
}

resource "cloudstack_host" "kvm" {
  for_each = var.hosts

  url         = "http://${each.key}"
  hypervisor  = "KVM"
  zone_id     = cloudstack_zone.west.id
  pod_id      = cloudstack_pod.rack1.id
  cluster_id  = cloudstack_cluster.kvm.id
  username    = "root"
  password_wo = var.host_password

  # The server hands a new host its bridges.
  depends_on = [cloudstack_traffic_type.main]
}

resource "cloudstack_storage_pool" "kvm" {
  name       = "kvm-primary"
  url        = "nfs://10.21.0.5/export/primary"
  zone_id    = cloudstack_zone.west.id
  pod_id     = cloudstack_pod.rack1.id
  cluster_id = cloudstack_cluster.kvm.id

  # A host mounts the pool, and unmounts it again.
  depends_on = [cloudstack_host.kvm]
}

resource "cloudstack_secondary_storage" "west" {
  name             = "west-secondary"
  storage_provider = "NFS"
  url              = "nfs://10.21.0.5/export/secondary"
  zone_id          = cloudstack_zone.west.id

  # The server puts the system VM template here, for the hypervisors that the zone has by then.
  depends_on = [cloudstack_cluster.kvm]
}
