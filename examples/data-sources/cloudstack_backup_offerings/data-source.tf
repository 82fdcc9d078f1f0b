data "cloudstack_backup_offerings" "all" {}

output "names" {
  value = data.cloudstack_backup_offerings.all.backup_offerings[*].name
}
