variable "volume_id" {
  type = string
}

resource "cloudstack_volume_snapshot" "before_upgrade" {
  volume_id = var.volume_id
  name      = "before-upgrade"
}
