list "cloudstack_limits" "shop" {
  provider = cloudstack

  config {
    project = "shop"
  }
}
