data "cloudstack_quota_tariff" "running" {
  usage_type = 1
}
