variable "physical_network_id" {
  type = string
}

data "cloudstack_guest_vlan_dedication" "found" {
  filter {
    name  = "physical_network_id"
    value = var.physical_network_id
  }
}

output "vlan_range" {
  value = data.cloudstack_guest_vlan_dedication.found.vlan_range
}
