data "cloudstack_domains" "all" {}

output "names" {
  value = data.cloudstack_domains.all.domains[*].name
}
