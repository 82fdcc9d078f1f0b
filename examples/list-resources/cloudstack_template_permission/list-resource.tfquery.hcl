list "cloudstack_template_permission" "all" {
  provider = cloudstack
}
