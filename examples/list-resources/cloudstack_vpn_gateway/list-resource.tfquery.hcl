list "cloudstack_vpn_gateway" "shop" {
  provider = cloudstack

  config {
    project = "shop"
  }
}
