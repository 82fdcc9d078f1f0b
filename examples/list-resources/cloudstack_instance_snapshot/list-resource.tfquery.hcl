list "cloudstack_instance_snapshot" "shop" {
  provider = cloudstack

  config {
    project = "shop"
  }
}
