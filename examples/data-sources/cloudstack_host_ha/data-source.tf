variable "host_id" {
  type = string
}

data "cloudstack_host_ha" "found" {
  filter {
    name  = "host_id"
    value = var.host_id
  }
}

output "enabled" {
  value = data.cloudstack_host_ha.found.enabled
}
