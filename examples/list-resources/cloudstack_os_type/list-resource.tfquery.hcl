list "cloudstack_os_type" "all" {
  provider = cloudstack
}
