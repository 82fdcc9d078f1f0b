variable "password" {
  type      = string
  sensitive = true
}

resource "cloudstack_user" "deploy" {
  account    = "platform"
  username   = "deploy"
  password   = var.password
  email      = "deploy@example.com"
  first_name = "Deploy"
  last_name  = "Pipeline"
}
