data "cloudstack_iso_permission" "found" {
  filter {
    name  = "account"
    value = "support"
  }
}

output "iso_id" {
  value = data.cloudstack_iso_permission.found.iso_id
}
