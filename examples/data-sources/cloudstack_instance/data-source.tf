data "cloudstack_instance" "web" {
  name    = "web-1"
  project = "shop"
}

output "address" {
  value = data.cloudstack_instance.web.ip_address
}
