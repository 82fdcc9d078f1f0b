resource "cloudstack_quota_tariff" "running" {
  name       = "running-instance"
  usage_type = 1
  value      = 0.05
}
