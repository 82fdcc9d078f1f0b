list "cloudstack_cni_configuration" "shop" {
  provider = cloudstack

  config {
    project = "shop"
  }
}
