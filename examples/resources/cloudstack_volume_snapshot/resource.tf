variable "volume_id" {
  type = string
}

resource "cloudstack_volume_snapshot" "before_upgrade" {
  volume_id = var.volume_id
  name      = "before-upgrade"
}

# A copy in another zone outlasts the loss of the volume's own.
resource "cloudstack_volume_snapshot" "off_site" {
  volume_id = var.volume_id
  name      = "off-site"
  zones     = ["zone-2"]
}
