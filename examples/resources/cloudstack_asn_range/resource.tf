variable "zone_id" {
  type = string
}

resource "cloudstack_asn_range" "private" {
  zone_id   = var.zone_id
  start_asn = 64600
  end_asn   = 64999
}
