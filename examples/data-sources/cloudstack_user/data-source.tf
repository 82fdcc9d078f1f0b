data "cloudstack_user" "deploy" {
  filter {
    name  = "username"
    value = "^deploy$"
  }
}
