list "cloudstack_os_category" "all" {
  provider = cloudstack
}
