list "cloudstack_security_group" "shop" {
  provider = cloudstack

  config {
    project = "shop"
    tags    = { env = "production" }
  }
}
