list "cloudstack_configuration" "all" {
  provider = cloudstack
}
