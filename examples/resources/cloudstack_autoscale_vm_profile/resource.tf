variable "domain_id" {
  type = string
}

resource "cloudstack_autoscale_vm_profile" "web" {
  service_offering = "Small Instance"
  template         = "web"
  zone             = "zone-1"
  account_name     = "platform"
  domain_id        = var.domain_id
  display          = true
}
