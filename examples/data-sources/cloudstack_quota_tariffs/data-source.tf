data "cloudstack_quota_tariffs" "all" {}

output "names" {
  value = data.cloudstack_quota_tariffs.all.quota_tariffs[*].name
}
