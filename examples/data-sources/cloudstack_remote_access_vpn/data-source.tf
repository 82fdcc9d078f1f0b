variable "ip_address_id" {
  type = string
}

data "cloudstack_remote_access_vpn" "found" {
  filter {
    name  = "ip_address_id"
    value = var.ip_address_id
  }
}

output "ip_range" {
  value = data.cloudstack_remote_access_vpn.found.ip_range
}
