variable "zone_id" {
  type = string
}

variable "physical_network_id" {
  type = string
}

variable "domain_id" {
  type = string
}

resource "cloudstack_vlan_ip_range" "public" {
  zone_id             = var.zone_id
  physical_network_id = var.physical_network_id
  account             = "platform"
  domain_id           = var.domain_id
  for_virtual_network = true
  vlan                = "vlan://50"
  gateway             = "203.0.113.1"
  netmask             = "255.255.255.0"
  start_ip            = "203.0.113.10"
  end_ip              = "203.0.113.99"
}
