data "cloudstack_guest_ipv4_subnets" "fra1" {
  zone = "fra1"
}

output "subnets" {
  value = data.cloudstack_guest_ipv4_subnets.fra1.guest_ipv4_subnets[*].subnet
}
