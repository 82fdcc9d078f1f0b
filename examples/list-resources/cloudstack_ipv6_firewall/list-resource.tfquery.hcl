list "cloudstack_ipv6_firewall" "shop" {
  provider = cloudstack

  config {
    project = "shop"
  }
}
