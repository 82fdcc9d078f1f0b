variable "pod_id" {
  type = string
}

data "cloudstack_storage_network_ip_range" "found" {
  filter {
    name  = "pod_id"
    value = var.pod_id
  }
}

output "start_ip" {
  value = data.cloudstack_storage_network_ip_range.found.start_ip
}
