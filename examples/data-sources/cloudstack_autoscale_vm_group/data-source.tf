data "cloudstack_autoscale_vm_group" "web" {
  name = "web"
}
