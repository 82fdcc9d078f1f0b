list "cloudstack_loadbalancer_rule" "shop" {
  provider = cloudstack

  config {
    project = "shop"
  }
}
