data "cloudstack_quota_enabled" "this" {}
