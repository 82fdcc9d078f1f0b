list "cloudstack_ssl_certificate" "shop" {
  provider = cloudstack

  config {
    project = "shop"
  }
}
