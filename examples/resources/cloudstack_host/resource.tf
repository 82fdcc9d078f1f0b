variable "password" {
  type      = string
  ephemeral = true
}

variable "cluster_id" {
  type = string
}

variable "pod_id" {
  type = string
}

variable "zone_id" {
  type = string
}

resource "cloudstack_host" "first" {
  url         = "http://kvm-1.example.com"
  hypervisor  = "KVM"
  username    = "root"
  password_wo = var.password
  cluster_id  = var.cluster_id
  pod_id      = var.pod_id
  zone_id     = var.zone_id

  # Set this to true to move the host's instances away for servicing.
  maintenance = false
}
