output "web_addresses" {
  value = { for instance in cloudstack_instance.web : instance.name => instance.ip_address }
}

output "db_address" {
  value = cloudstack_instance.db.ip_address
}

output "web_user_data_hash" {
  value = provider::cloudstack::user_data_hash(cloudstack_user_data.web.userdata)
}
