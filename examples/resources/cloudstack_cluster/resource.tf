variable "pod_id" {
  type = string
}

variable "zone_id" {
  type = string
}

resource "cloudstack_cluster" "kvm" {
  cluster_name = "kvm-1"
  cluster_type = "CloudManaged"
  hypervisor   = "KVM"
  pod_id       = var.pod_id
  zone_id      = var.zone_id
}
