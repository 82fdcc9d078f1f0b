list "cloudstack_network" "shop" {
  provider = cloudstack

  config {
    project = "shop"
    zone    = "zone-1"
    tags    = { env = "production" }
  }
}
