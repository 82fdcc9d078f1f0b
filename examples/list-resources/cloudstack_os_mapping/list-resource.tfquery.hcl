list "cloudstack_os_mapping" "all" {
  provider = cloudstack
}
