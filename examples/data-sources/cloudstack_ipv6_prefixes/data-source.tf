data "cloudstack_ipv6_prefixes" "fra1" {
  zone = "fra1"
}

output "prefixes" {
  value = data.cloudstack_ipv6_prefixes.fra1.ipv6_prefixes[*].prefix
}
