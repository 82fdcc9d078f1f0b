data "cloudstack_webhooks" "all" {}

output "ids" {
  value = data.cloudstack_webhooks.all.ids
}
