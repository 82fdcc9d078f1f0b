data "cloudstack_network" "backend" {
  name = "backend"
  zone = "zone-1"
}

output "cidr" {
  value = data.cloudstack_network.backend.cidr
}
