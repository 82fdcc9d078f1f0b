data "cloudstack_zone_ipv4_subnets" "fra1" {
  zone = "fra1"
}

output "subnets" {
  value = data.cloudstack_zone_ipv4_subnets.fra1.zone_ipv4_subnets[*].subnet
}
