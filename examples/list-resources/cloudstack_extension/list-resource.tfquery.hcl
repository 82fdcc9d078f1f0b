list "cloudstack_extension" "all" {
  provider = cloudstack
}
