resource "cloudstack_service_offering_fixed" "medium" {
  name         = "medium"
  display_text = "2 CPUs, 4 GiB"
  cpu_number   = 2
  cpu_speed    = 2000
  memory       = 4096
}

# Its instances stop after two weeks. This needs the setting instance.lease.enabled.
resource "cloudstack_service_offering_fixed" "trial" {
  name         = "trial"
  display_text = "1 CPU, 1 GiB, for 14 days"
  cpu_number   = 1
  cpu_speed    = 1000
  memory       = 1024

  iops_read_rate      = 500
  iops_write_rate     = 500
  lease_duration      = 14
  lease_expiry_action = "STOP"
}
