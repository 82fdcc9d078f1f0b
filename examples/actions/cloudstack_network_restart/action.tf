variable "network_id" {
  type = string
}

# terraform apply -invoke=action.cloudstack_network_restart.lan
action "cloudstack_network_restart" "lan" {
  config {
    network_id = var.network_id
  }
}
