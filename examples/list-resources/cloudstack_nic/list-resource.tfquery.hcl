list "cloudstack_nic" "shop" {
  provider = cloudstack

  config {
    project = "shop"
  }
}
