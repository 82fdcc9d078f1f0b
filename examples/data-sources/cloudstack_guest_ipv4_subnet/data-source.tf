data "cloudstack_guest_ipv4_subnet" "found" {
  filter {
    name  = "subnet"
    value = "172.20.8.0/24"
  }
}

output "network_id" {
  value = data.cloudstack_guest_ipv4_subnet.found.network_id
}
