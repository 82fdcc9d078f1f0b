resource "cloudstack_backup_repository" "nas" {
  name    = "nas-1"
  zone    = "zone-1"
  type    = "nfs"
  address = "192.0.2.7:/backups"
}

resource "cloudstack_backup_offering" "silver" {
  name        = "Silver"
  description = "Backups to the NAS, on your own schedule"
  zone        = cloudstack_backup_repository.nas.zone
  external_id = cloudstack_backup_repository.nas.id
}
