list "cloudstack_static_route" "shop" {
  provider = cloudstack

  config {
    project = "shop"
  }
}
