variable "pod_id" {
  type = string
}

data "cloudstack_management_ip_range" "found" {
  filter {
    name  = "pod_id"
    value = var.pod_id
  }

  filter {
    name  = "for_system_vms"
    value = "true"
  }
}

output "start_ip" {
  value = data.cloudstack_management_ip_range.found.start_ip
}
