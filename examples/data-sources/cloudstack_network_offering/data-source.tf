data "cloudstack_network_offering" "tier" {
  filter {
    name  = "for_vpc"
    value = "true"
  }

  filter {
    name  = "supported_services"
    value = "^Lb$"
  }
}

output "offering" {
  value = data.cloudstack_network_offering.tier.name
}
