list "cloudstack_iso" "shop" {
  provider = cloudstack

  config {
    project = "shop"
  }
}
