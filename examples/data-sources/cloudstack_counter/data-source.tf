data "cloudstack_counter" "cpu" {
  name = "VM CPU - average percentage"
}
