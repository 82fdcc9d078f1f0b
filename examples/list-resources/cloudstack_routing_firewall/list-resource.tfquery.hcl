list "cloudstack_routing_firewall" "shop" {
  provider = cloudstack

  config {
    project = "shop"
  }
}
