list "cloudstack_attach_volume" "shop" {
  provider = cloudstack

  config {
    project = "shop"
  }
}
