data "cloudstack_bgp_peers" "fra1" {
  zone = "fra1"
}

output "addresses" {
  value = data.cloudstack_bgp_peers.fra1.bgp_peers[*].ip_address
}
