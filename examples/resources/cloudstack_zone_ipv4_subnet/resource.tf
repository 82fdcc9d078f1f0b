variable "zone_id" {
  type = string
}

variable "domain_id" {
  type = string
}

resource "cloudstack_zone_ipv4_subnet" "everyone" {
  zone_id = var.zone_id
  subnet  = "172.20.0.0/16"
}

# The accounts of this domain draw on their own subnet first.
resource "cloudstack_zone_ipv4_subnet" "research" {
  zone_id   = var.zone_id
  subnet    = "172.21.0.0/20"
  domain_id = var.domain_id
}
