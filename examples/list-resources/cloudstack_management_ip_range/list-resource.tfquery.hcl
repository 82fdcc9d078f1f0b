list "cloudstack_management_ip_range" "in_zone" {
  provider = cloudstack

  config {
    zone = "zone-1"
  }
}
