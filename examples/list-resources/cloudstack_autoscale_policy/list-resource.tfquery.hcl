list "cloudstack_autoscale_policy" "shop" {
  provider = cloudstack

  config {
    project = "shop"
  }
}
