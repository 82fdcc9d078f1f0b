data "cloudstack_ipv6_prefix" "found" {
  filter {
    name  = "prefix"
    value = "2001:db8:100::/48"
  }
}

output "zone_id" {
  value = data.cloudstack_ipv6_prefix.found.zone_id
}
