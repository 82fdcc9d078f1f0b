variable "cni_config" {
  type = string
}

variable "domain_id" {
  type = string
}

resource "cloudstack_cni_configuration" "calico" {
  name       = "calico"
  cni_config = base64encode(var.cni_config)
  params     = ["peer_ip_address", "peer_as_number"]
  account    = "platform"
  domain_id  = var.domain_id
}
