variable "host_id" {
  type = string
}

resource "cloudstack_host_ha" "first" {
  host_id     = var.host_id
  ha_provider = "KVMHAProvider"
}
