resource "cloudstack_network_offering" "plain" {
  name                  = "plain"
  display_text          = "Addresses and DNS only"
  guest_ip_type         = "Isolated"
  traffic_type          = "Guest"
  enable                = true
  supported_services    = ["Dhcp", "Dns"]
  service_provider_list = { Dhcp = "VirtualRouter", Dns = "VirtualRouter" }
}

# Two routers for each network, whose load balancer rules can have autoscale groups.
resource "cloudstack_network_offering" "redundant" {
  name               = "redundant"
  display_text       = "NAT and load balancing on two routers"
  guest_ip_type      = "Isolated"
  traffic_type       = "Guest"
  enable             = true
  supported_services = ["Dhcp", "Dns", "UserData", "Firewall", "SourceNat", "Lb"]
  redundant_router   = true
  vm_autoscaling     = true
}

# A tier of a VPC that balances on its own addresses.
resource "cloudstack_network_offering" "internal" {
  name                  = "internal"
  display_text          = "A tier with an internal load balancer"
  guest_ip_type         = "Isolated"
  traffic_type          = "Guest"
  enable                = true
  conserve_mode         = false
  supported_services    = ["Dhcp", "Dns", "SourceNat", "NetworkACL", "Lb"]
  service_provider_list = { Lb = "InternalLbVm" }
  internal_lb           = true
}
