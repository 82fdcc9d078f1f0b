data "cloudstack_zones" "all" {}

output "names" {
  value = data.cloudstack_zones.all.zones[*].name
}
