list "cloudstack_vpn_customer_gateway" "shop" {
  provider = cloudstack

  config {
    project = "shop"
  }
}
