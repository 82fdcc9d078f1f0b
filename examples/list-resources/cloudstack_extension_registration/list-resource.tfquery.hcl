list "cloudstack_extension_registration" "all" {
  provider = cloudstack
}
