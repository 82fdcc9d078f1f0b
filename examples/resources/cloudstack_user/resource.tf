variable "password" {
  type      = string
  ephemeral = true
}

resource "cloudstack_user" "deploy" {
  account             = "platform"
  username            = "deploy"
  password_wo         = var.password
  password_wo_version = 1
  email               = "deploy@example.com"
  first_name          = "Deploy"
  last_name           = "Pipeline"
}
