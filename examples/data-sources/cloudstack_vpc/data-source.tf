data "cloudstack_vpc" "production" {
  name = "production"
}

output "outgoing_address" {
  value = data.cloudstack_vpc.production.source_nat_ip
}
