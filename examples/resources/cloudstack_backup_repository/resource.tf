resource "cloudstack_backup_repository" "nas" {
  name          = "nas-1"
  zone          = "zone-1"
  type          = "nfs"
  address       = "192.0.2.7:/backups"
  mount_options = "vers=4.1"
}
