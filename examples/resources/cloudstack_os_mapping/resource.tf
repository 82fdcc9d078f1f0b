resource "cloudstack_os_type" "appliance" {
  description = "Appliance OS 3 (64-bit)"
  category    = "Other"
}

resource "cloudstack_os_mapping" "vmware" {
  os_type_id         = cloudstack_os_type.appliance.id
  hypervisor         = "VMware"
  hypervisor_version = "8.0"
  os_name            = "other5xLinux64Guest"
}
