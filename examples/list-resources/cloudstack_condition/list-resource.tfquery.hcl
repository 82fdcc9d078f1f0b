list "cloudstack_condition" "shop" {
  provider = cloudstack

  config {
    project = "shop"
  }
}
