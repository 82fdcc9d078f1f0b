list "cloudstack_static_nat" "shop" {
  provider = cloudstack

  config {
    project = "shop"
  }
}
