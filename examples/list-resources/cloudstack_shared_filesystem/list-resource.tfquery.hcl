list "cloudstack_shared_filesystem" "shop" {
  provider = cloudstack

  config {
    project = "shop"
  }
}
