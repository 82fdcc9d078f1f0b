variable "network_id" {
  type = string
}

data "cloudstack_router" "lan" {
  network_id = var.network_id
}

output "outdated" {
  value = data.cloudstack_router.lan.requires_upgrade
}
