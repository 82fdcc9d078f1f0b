variable "receiver_url" {
  type = string
}

variable "signing_key" {
  type      = string
  ephemeral = true
}

resource "cloudstack_webhook" "audit" {
  name                  = "audit"
  payload_url           = var.receiver_url
  secret_key_wo         = var.signing_key
  secret_key_wo_version = 1
}
