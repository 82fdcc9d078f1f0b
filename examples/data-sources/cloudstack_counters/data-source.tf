data "cloudstack_counters" "all" {}

output "names" {
  value = data.cloudstack_counters.all.counters[*].name
}
