variable "minio_secret_key" {
  type      = string
  ephemeral = true
}

resource "cloudstack_object_store" "main" {
  name                  = "main"
  storage_provider      = "MinIO"
  url                   = "https://minio.example.com:9000"
  access_key            = "cloudstack"
  secret_key_wo         = var.minio_secret_key
  secret_key_wo_version = 1
}
