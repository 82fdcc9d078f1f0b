variable "network_id" {
  type = string
}

data "cloudstack_router" "lan" {
  network_id = var.network_id
}

# terraform apply -invoke=action.cloudstack_router_upgrade.lan
action "cloudstack_router_upgrade" "lan" {
  config {
    router_id = data.cloudstack_router.lan.id
  }
}
