data "cloudstack_ipaddress" "outgoing" {
  project = "shop"

  filter {
    name  = "is_source_nat"
    value = "true"
  }
}

output "address" {
  value = data.cloudstack_ipaddress.outgoing.ip_address
}
