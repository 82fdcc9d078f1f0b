data "cloudstack_backup_offering" "silver" {
  name = "Silver"
}

output "id" {
  value = data.cloudstack_backup_offering.silver.id
}
