list "cloudstack_vpn_user" "shop" {
  provider = cloudstack

  config {
    project = "shop"
  }
}
