data "cloudstack_counter" "cpu" {
  name = "VM CPU - average percentage"

  # Each provider of balancers has a counter of this name. A VPC's is VpcVirtualRouter.
  filter {
    name  = "counter_provider"
    value = "^VirtualRouter$"
  }
}

resource "cloudstack_condition" "busy" {
  counter_id          = data.cloudstack_counter.cpu.id
  relational_operator = "GT"
  threshold           = 80

  # The server deletes no condition that a policy uses.
  lifecycle {
    create_before_destroy = true
  }
}
