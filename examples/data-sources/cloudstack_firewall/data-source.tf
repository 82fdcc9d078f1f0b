variable "ip_address_id" {
  type = string
}

data "cloudstack_firewall" "found" {
  filter {
    name  = "ip_address_id"
    value = var.ip_address_id
  }
}

output "rule" {
  value = data.cloudstack_firewall.found.rule
}
