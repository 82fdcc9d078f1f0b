variable "network_id" {
  description = "The ID of an isolated network."
  type        = string
}

# The address takes its zone and project from the network.
resource "cloudstack_ipaddress" "web" {
  network_id = var.network_id
  tags       = { role = "web" }
}
