list "cloudstack_ipaddress_reservation" "shop" {
  provider = cloudstack

  config {
    project = "shop"
  }
}
