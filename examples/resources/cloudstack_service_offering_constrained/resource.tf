resource "cloudstack_service_offering_constrained" "flexible" {
  name           = "flexible"
  display_text   = "1 to 8 CPUs, 1 to 32 GiB"
  cpu_speed      = 2000
  min_cpu_number = 1
  max_cpu_number = 8
  min_memory     = 1024
  max_memory     = 32768
}
