variable "volume_id" {
  type = string
}

variable "instance_id" {
  type = string
}

resource "cloudstack_attach_volume" "data" {
  volume_id          = var.volume_id
  virtual_machine_id = var.instance_id
}
