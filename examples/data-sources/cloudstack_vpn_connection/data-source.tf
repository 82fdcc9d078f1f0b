data "cloudstack_vpn_connection" "office" {
  filter {
    name  = "gateway"
    value = "^198[.]51[.]100[.]10$"
  }
}
