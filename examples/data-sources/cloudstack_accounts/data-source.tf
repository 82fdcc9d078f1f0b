data "cloudstack_accounts" "all" {}

output "names" {
  value = data.cloudstack_accounts.all.accounts[*].name
}
