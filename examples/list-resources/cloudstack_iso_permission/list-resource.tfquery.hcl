list "cloudstack_iso_permission" "all" {
  provider = cloudstack
}
