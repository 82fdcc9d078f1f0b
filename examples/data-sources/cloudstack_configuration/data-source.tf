data "cloudstack_configuration" "expunge_delay" {
  name = "expunge.delay"
}

output "value" {
  value = data.cloudstack_configuration.expunge_delay.value
}
