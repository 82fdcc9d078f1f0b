list "cloudstack_role" "all" {
  provider = cloudstack
}
