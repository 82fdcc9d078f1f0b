data "cloudstack_traffic_type" "found" {
  filter {
    name  = "traffic_type"
    value = "^Public$"
  }
}

output "kvm_network_label" {
  value = data.cloudstack_traffic_type.found.kvm_network_label
}
