variable "physical_network_id" {
  type = string
}

variable "domain_id" {
  type = string
}

resource "cloudstack_guest_vlan_dedication" "finance" {
  physical_network_id = var.physical_network_id
  vlan_range          = "110-119"
  account             = "finance"
  domain_id           = var.domain_id
}
