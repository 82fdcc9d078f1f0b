variable "zone_id" {
  type = string
}

resource "cloudstack_secondary_storage" "images" {
  name             = "images"
  storage_provider = "NFS"
  url              = "nfs://storage.example.com/secondary"
  zone_id          = var.zone_id
}
