data "cloudstack_caller_identity" "me" {}

output "account_id" {
  value = data.cloudstack_caller_identity.me.account_id
}
