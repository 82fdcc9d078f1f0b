data "cloudstack_backup_repository" "nas" {
  name = "nas-1"
}

output "address" {
  value = data.cloudstack_backup_repository.nas.address
}
