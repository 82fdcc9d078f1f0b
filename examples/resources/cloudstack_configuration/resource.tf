resource "cloudstack_configuration" "expunge_delay" {
  name  = "expunge.delay"
  value = "3600"
}

variable "zone_id" {
  type = string
}

# The value for one zone.
resource "cloudstack_configuration" "scaling" {
  name    = "enable.dynamic.scale.vm"
  value   = "true"
  zone_id = var.zone_id
}
