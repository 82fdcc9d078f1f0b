list "cloudstack_webhook" "all" {
  provider = cloudstack
}
