list "cloudstack_asn_range" "fra1" {
  provider = cloudstack

  config {
    zone = "fra1"
  }
}
