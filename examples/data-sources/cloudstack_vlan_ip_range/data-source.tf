variable "network_id" {
  type = string
}

data "cloudstack_vlan_ip_range" "found" {
  filter {
    name  = "network_id"
    value = var.network_id
  }
}

output "gateway" {
  value = data.cloudstack_vlan_ip_range.found.gateway
}
