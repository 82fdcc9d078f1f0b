list "cloudstack_object_store" "all" {
  provider = cloudstack
}
