list "cloudstack_zone" "all" {
  provider = cloudstack
}
