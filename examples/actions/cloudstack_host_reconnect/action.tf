variable "host_id" {
  type = string
}

# terraform apply -invoke=action.cloudstack_host_reconnect.kvm
action "cloudstack_host_reconnect" "kvm" {
  config {
    host_id = var.host_id
  }
}
