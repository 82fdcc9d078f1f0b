data "cloudstack_hosts" "in_zone" {
  zone = "zone-1"
}

output "names" {
  value = data.cloudstack_hosts.in_zone.hosts[*].name
}
