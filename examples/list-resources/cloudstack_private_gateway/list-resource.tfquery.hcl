list "cloudstack_private_gateway" "shop" {
  provider = cloudstack

  config {
    project = "shop"
  }
}
