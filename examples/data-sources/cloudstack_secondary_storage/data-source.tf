data "cloudstack_secondary_storage" "images" {
  name = "images"
}

output "url" {
  value = data.cloudstack_secondary_storage.images.url
}
