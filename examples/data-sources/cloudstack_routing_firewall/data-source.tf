variable "network_id" {
  type = string
}

data "cloudstack_routing_firewall" "found" {
  filter {
    name  = "network_id"
    value = var.network_id
  }
}

output "rule" {
  value = data.cloudstack_routing_firewall.found.rule
}
