variable "api_url" {
  type = string
}

variable "user_id" {
  type = string
}

ephemeral "cloudstack_user_keys" "tenant" {
  user_id = var.user_id
}

provider "cloudstack" {
  alias      = "tenant"
  api_url    = var.api_url
  api_key    = ephemeral.cloudstack_user_keys.tenant.api_key
  secret_key = ephemeral.cloudstack_user_keys.tenant.secret_key
}
