data "cloudstack_ipaddress_reservation" "found" {
  filter {
    name  = "ip_address"
    value = "203.0.113.20"
  }
}

output "reserved_at" {
  value = data.cloudstack_ipaddress_reservation.found.reserved_at
}
