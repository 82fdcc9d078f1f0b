list "cloudstack_ipaddress" "shop" {
  provider = cloudstack

  config {
    project = "shop"
    zone    = "zone-1"
    tags    = { env = "production" }
  }
}
