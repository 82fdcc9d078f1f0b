list "cloudstack_guest_ipv4_subnet" "fra1" {
  provider = cloudstack

  config {
    zone = "fra1"
  }
}
