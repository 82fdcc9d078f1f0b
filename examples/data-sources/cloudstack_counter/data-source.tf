data "cloudstack_counter" "cpu" {
  name = "VM CPU - average percentage"

  # Each provider of balancers has a counter of this name. A VPC's is VpcVirtualRouter.
  filter {
    name  = "counter_provider"
    value = "^VirtualRouter$"
  }
}
