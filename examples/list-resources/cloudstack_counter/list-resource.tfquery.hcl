list "cloudstack_counter" "all" {
  provider = cloudstack
}
