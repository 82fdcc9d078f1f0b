data "cloudstack_loadbalancer" "internal" {
  name = "internal"
}

output "sourceipaddress" {
  value = data.cloudstack_loadbalancer.internal.sourceipaddress
}
