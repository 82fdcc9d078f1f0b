resource "cloudstack_system_service_offering" "router" {
  name           = "Large router"
  display_text   = "2 CPUs, 1 GiB"
  system_vm_type = "domainrouter"
  cpu_number     = 2
  cpu_speed      = 1000
  memory         = 1024
}
