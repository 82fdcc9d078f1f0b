data "cloudstack_domain" "research" {
  filter {
    name  = "name"
    value = "research"
  }
}
