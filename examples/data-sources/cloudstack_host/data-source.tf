data "cloudstack_host" "kvm_01" {
  name = "kvm-01"
}

output "state" {
  value = data.cloudstack_host.kvm_01.state
}
