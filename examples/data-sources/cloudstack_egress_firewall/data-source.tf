variable "network_id" {
  type = string
}

data "cloudstack_egress_firewall" "found" {
  filter {
    name  = "network_id"
    value = var.network_id
  }
}

output "rule" {
  value = data.cloudstack_egress_firewall.found.rule
}
