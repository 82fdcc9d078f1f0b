data "cloudstack_affinity_group" "spread" {
  name = "spread"
}

output "rule" {
  value = data.cloudstack_affinity_group.spread.type
}
