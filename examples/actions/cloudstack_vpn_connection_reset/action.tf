variable "connection_id" {
  type = string
}

# terraform apply -invoke=action.cloudstack_vpn_connection_reset.office
action "cloudstack_vpn_connection_reset" "office" {
  config {
    vpn_connection_id = var.connection_id
  }
}
