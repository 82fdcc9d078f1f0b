list "cloudstack_remote_access_vpn" "shop" {
  provider = cloudstack

  config {
    project = "shop"
  }
}
