list "cloudstack_loadbalancer" "shop" {
  provider = cloudstack

  config {
    project = "shop"
  }
}
