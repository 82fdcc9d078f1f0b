data "cloudstack_cni_configurations" "shop" {
  project = "shop"
}

output "names" {
  value = data.cloudstack_cni_configurations.shop.cni_configurations[*].name
}
