resource "cloudstack_configuration" "expunge_delay" {
  name  = "expunge.delay"
  value = "3600"
}
