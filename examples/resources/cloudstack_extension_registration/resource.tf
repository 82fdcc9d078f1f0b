variable "zone_id" {
  type = string
}

variable "pod_id" {
  type = string
}

data "cloudstack_extension" "proxmox" {
  name = "Proxmox"
}

resource "cloudstack_cluster" "proxmox" {
  cluster_name = "proxmox"
  cluster_type = "CloudManaged"
  hypervisor   = "External"
  zone_id      = var.zone_id
  pod_id       = var.pod_id
}

resource "cloudstack_extension_registration" "proxmox" {
  extension_id = data.cloudstack_extension.proxmox.id
  cluster_id   = cloudstack_cluster.proxmox.id
}
