list "cloudstack_bucket" "shop" {
  provider = cloudstack

  config {
    project = "shop"
  }
}
