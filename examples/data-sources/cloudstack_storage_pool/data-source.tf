data "cloudstack_storage_pool" "primary" {
  name = "primary"
}

output "state" {
  value = data.cloudstack_storage_pool.primary.state
}
