variable "volume_id" {
  type = string
}

data "cloudstack_attach_volume" "found" {
  filter {
    name  = "volume_id"
    value = var.volume_id
  }
}

output "virtual_machine_id" {
  value = data.cloudstack_attach_volume.found.virtual_machine_id
}
