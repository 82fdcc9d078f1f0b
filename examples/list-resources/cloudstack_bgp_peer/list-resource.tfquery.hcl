list "cloudstack_bgp_peer" "fra1" {
  provider = cloudstack

  config {
    zone = "fra1"
  }
}
