data "cloudstack_pod" "rack" {
  filter {
    name  = "name"
    value = "^rack-1$"
  }
}
