resource "cloudstack_counter" "cpu" {
  name             = "Average CPU"
  source           = "cpu"
  value            = "vm.cpu.average.percentage"
  counter_provider = "VirtualRouter"
}
