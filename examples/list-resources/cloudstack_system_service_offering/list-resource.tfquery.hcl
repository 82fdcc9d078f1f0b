list "cloudstack_system_service_offering" "all" {
  provider = cloudstack
}
