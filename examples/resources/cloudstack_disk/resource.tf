variable "instance_id" {
  type = string
}

resource "cloudstack_disk" "data" {
  name          = "data"
  zone          = "zone-1"
  disk_offering = "Custom"
  size          = 50

  attach             = true
  virtual_machine_id = var.instance_id
}
