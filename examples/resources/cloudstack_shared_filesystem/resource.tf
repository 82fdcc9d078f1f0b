variable "network_id" {
  type = string
}

resource "cloudstack_shared_filesystem" "uploads" {
  name              = "uploads"
  zone              = "zone-1"
  network_id        = var.network_id
  service_offering  = "File server"
  disk_offering     = "Custom"
  size              = 200
  delete_protection = true
}

output "mount" {
  value = "mount -t nfs ${cloudstack_shared_filesystem.uploads.ip_address}:${cloudstack_shared_filesystem.uploads.path} /srv/uploads"
}
