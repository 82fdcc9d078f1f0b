list "cloudstack_ipv6_prefix" "fra1" {
  provider = cloudstack

  config {
    zone = "fra1"
  }
}
