resource "cloudstack_ipaddress_reservation" "outgoing" {
  zone = "fra1"
}

# Partners can put the address on their allow lists before this exists.
resource "cloudstack_vpc" "main" {
  name          = "main"
  cidr          = "10.0.0.0/16"
  vpc_offering  = "Default VPC offering"
  zone          = "fra1"
  source_nat_ip = cloudstack_ipaddress_reservation.outgoing.ip_address
}
