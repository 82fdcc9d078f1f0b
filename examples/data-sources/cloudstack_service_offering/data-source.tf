data "cloudstack_service_offering" "two_cpus" {
  zone = "zone-1"

  filter {
    name  = "cpu_number"
    value = "^2$"
  }

  filter {
    name  = "memory"
    value = "^4096$"
  }
}

output "offering" {
  value = data.cloudstack_service_offering.two_cpus.name
}
