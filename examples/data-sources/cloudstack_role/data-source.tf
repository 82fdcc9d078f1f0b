data "cloudstack_role" "user" {
  filter {
    name  = "name"
    value = "^User$"
  }
}
