resource "cloudstack_network_offering" "plain" {
  name                  = "plain"
  display_text          = "Addresses and DNS only"
  guest_ip_type         = "Isolated"
  traffic_type          = "Guest"
  enable                = true
  supported_services    = ["Dhcp", "Dns"]
  service_provider_list = { Dhcp = "VirtualRouter", Dns = "VirtualRouter" }
}
