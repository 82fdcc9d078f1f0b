list "cloudstack_instance_group" "shop" {
  provider = cloudstack

  config {
    project = "shop"
  }
}
