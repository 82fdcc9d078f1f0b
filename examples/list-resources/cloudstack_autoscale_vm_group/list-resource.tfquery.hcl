list "cloudstack_autoscale_vm_group" "shop" {
  provider = cloudstack

  config {
    project = "shop"
  }
}
