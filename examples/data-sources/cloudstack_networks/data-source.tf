data "cloudstack_networks" "tiers" {
  filter {
    name  = "vpc_name"
    value = "^production$"
  }
}

output "network_ids" {
  value = data.cloudstack_networks.tiers.ids
}
