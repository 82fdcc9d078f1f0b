data "cloudstack_os_mapping" "found" {
  filter {
    name  = "os_name"
    value = "other5xLinux64Guest"
  }
}

output "os_type_id" {
  value = data.cloudstack_os_mapping.found.os_type_id
}
