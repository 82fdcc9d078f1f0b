variable "volume_id" {
  type = string
}

resource "cloudstack_snapshot_policy" "nightly" {
  volume_id     = var.volume_id
  interval_type = "DAILY"
  schedule      = "30:02" # minute first: half past two
  timezone      = "Europe/Berlin"
  max_snaps     = 7
}
