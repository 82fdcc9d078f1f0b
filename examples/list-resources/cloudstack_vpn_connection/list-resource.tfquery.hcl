list "cloudstack_vpn_connection" "shop" {
  provider = cloudstack

  config {
    project = "shop"
  }
}
