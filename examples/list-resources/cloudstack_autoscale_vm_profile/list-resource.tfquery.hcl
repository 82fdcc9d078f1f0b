list "cloudstack_autoscale_vm_profile" "shop" {
  provider = cloudstack

  config {
    project = "shop"
  }
}
