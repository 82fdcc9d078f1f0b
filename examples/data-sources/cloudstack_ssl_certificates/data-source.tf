data "cloudstack_ssl_certificates" "shop" {
  project = "shop"
}

output "names" {
  value = data.cloudstack_ssl_certificates.shop.ssl_certificates[*].name
}
