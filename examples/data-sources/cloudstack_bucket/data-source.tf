data "cloudstack_bucket" "logs" {
  name = "logs"
}

output "url" {
  value = data.cloudstack_bucket.logs.url
}
