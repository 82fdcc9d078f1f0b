list "cloudstack_host_out_of_band" "in_zone" {
  provider = cloudstack

  config {
    zone = "zone-1"
  }
}
