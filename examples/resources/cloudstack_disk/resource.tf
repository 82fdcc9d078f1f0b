variable "instance_id" {
  type = string
}

resource "cloudstack_disk" "data" {
  name          = "data"
  zone          = "Sandbox-simulator"
  disk_offering = "Custom"
  size          = 50

  attach             = true
  virtual_machine_id = var.instance_id
}
