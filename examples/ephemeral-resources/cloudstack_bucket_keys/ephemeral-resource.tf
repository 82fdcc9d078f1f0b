resource "cloudstack_bucket" "logs" {
  name             = "example-logs"
  quota            = 10
  store_secret_key = false
}

# Pass these keys to the configuration of an S3 provider.
ephemeral "cloudstack_bucket_keys" "logs" {
  bucket_id = cloudstack_bucket.logs.id
}
