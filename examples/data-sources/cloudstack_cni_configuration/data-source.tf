data "cloudstack_cni_configuration" "calico" {
  name = "calico"
}

output "id" {
  value = data.cloudstack_cni_configuration.calico.id
}
