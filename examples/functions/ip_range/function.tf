# { gateway = "10.1.0.1", netmask = "255.255.252.0", start_ip = "10.1.0.2", end_ip = "10.1.3.254" }
output "guests" {
  value = provider::cloudstack::ip_range("10.1.0.0/22")
}
