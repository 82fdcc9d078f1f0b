data "cloudstack_zone_ipv4_subnet" "found" {
  filter {
    name  = "subnet"
    value = "172.20.0.0/16"
  }
}

output "id" {
  value = data.cloudstack_zone_ipv4_subnet.found.id
}
