list "cloudstack_role_permission" "all" {
  provider = cloudstack
}
