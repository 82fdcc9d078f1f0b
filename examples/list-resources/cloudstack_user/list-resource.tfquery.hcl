list "cloudstack_user" "all" {
  provider = cloudstack
}
