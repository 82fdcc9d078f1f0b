data "cloudstack_kubernetes_versions" "in_zone" {
  zone = "zone-1"
}

output "names" {
  value = data.cloudstack_kubernetes_versions.in_zone.kubernetes_versions[*].name
}
