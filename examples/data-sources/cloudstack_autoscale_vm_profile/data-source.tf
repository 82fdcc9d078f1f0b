variable "profile_id" {
  type = string
}

data "cloudstack_autoscale_vm_profile" "web" {
  id = var.profile_id
}
