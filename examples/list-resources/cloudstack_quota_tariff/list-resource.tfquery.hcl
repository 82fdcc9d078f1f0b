list "cloudstack_quota_tariff" "all" {
  provider = cloudstack
}
