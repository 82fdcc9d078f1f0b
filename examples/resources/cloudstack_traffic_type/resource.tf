variable "physical_network_id" {
  type = string
}

resource "cloudstack_traffic_type" "guest" {
  physical_network_id = var.physical_network_id
  traffic_type        = "Guest"
  kvm_network_label   = "cloudbr1"
}
