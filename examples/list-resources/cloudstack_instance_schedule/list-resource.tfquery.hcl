list "cloudstack_instance_schedule" "shop" {
  provider = cloudstack

  config {
    project = "shop"
  }
}
