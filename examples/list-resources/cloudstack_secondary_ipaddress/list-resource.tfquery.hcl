list "cloudstack_secondary_ipaddress" "shop" {
  provider = cloudstack

  config {
    project = "shop"
  }
}
