list "cloudstack_affinity_group" "shop" {
  provider = cloudstack

  config {
    project = "shop"
  }
}
