data "cloudstack_user_data" "bootstrap" {
  name    = "bootstrap"
  project = "shop"
}

output "content" {
  value = data.cloudstack_user_data.bootstrap.userdata
}
