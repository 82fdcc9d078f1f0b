list "cloudstack_custom_action" "all" {
  provider = cloudstack
}
