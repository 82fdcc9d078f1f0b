variable "pod_id" {
  type = string
}

resource "cloudstack_management_ip_range" "system_vms" {
  pod_id         = var.pod_id
  start_ip       = "10.20.0.10"
  end_ip         = "10.20.0.19"
  for_system_vms = true
}
