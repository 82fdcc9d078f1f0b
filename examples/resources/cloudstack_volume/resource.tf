variable "zone_id" {
  type = string
}

variable "disk_offering_id" {
  type = string
}

resource "cloudstack_volume" "data" {
  name             = "data"
  zone_id          = var.zone_id
  disk_offering_id = var.disk_offering_id
}
