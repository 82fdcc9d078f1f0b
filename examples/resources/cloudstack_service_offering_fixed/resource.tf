resource "cloudstack_service_offering_fixed" "medium" {
  name         = "medium"
  display_text = "2 CPUs, 4 GiB"
  cpu_number   = 2
  cpu_speed    = 2000
  memory       = 4096
}
