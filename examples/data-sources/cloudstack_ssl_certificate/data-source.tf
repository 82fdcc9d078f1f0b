data "cloudstack_ssl_certificate" "shop" {
  name = "shop"
}

output "not_after" {
  value = data.cloudstack_ssl_certificate.shop.not_after
}
