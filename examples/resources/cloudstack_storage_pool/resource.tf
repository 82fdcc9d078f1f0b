variable "zone_id" {
  type = string
}

resource "cloudstack_storage_pool" "primary" {
  name       = "primary-1"
  url        = "nfs://storage.example.com/primary"
  scope      = "ZONE"
  hypervisor = "KVM"
  zone_id    = var.zone_id
}
