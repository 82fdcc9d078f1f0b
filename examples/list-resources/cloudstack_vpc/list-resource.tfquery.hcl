list "cloudstack_vpc" "shop" {
  provider = cloudstack

  config {
    project = "shop"
    zone    = "zone-1"
    tags    = { env = "production" }
  }
}
