resource "cloudstack_vpc" "main" {
  name         = "main"
  cidr         = "10.0.0.0/16"
  vpc_offering = "Default VPC offering"
  zone         = "zone-1"
}

output "outbound_address" {
  value = cloudstack_vpc.main.source_nat_ip
}
