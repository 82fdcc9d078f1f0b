resource "cloudstack_counter" "load" {
  name             = "Load average over one minute"
  source           = "snmp"
  value            = "1.3.6.1.4.1.2021.10.1.5.1"
  counter_provider = "Netscaler"
}
