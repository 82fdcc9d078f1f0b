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

# A disk can also start from an image, which the server downloads.
resource "cloudstack_disk" "reference" {
  name   = "reference-data"
  zone   = "zone-1"
  url    = "https://images.example.com/reference-data.qcow2"
  format = "QCOW2"
}
