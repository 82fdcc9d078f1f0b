data "cloudstack_volume" "database" {
  tags = { role = "database" }
}

output "size" {
  value = data.cloudstack_volume.database.size
}
