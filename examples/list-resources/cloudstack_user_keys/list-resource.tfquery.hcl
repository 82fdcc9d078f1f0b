list "cloudstack_user_keys" "all" {
  provider = cloudstack
}
