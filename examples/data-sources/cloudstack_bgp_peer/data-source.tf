data "cloudstack_bgp_peer" "found" {
  filter {
    name  = "ip_address"
    value = "192.0.2.1"
  }
}

output "as_number" {
  value = data.cloudstack_bgp_peer.found.as_number
}
