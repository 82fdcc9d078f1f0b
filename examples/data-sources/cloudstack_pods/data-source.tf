data "cloudstack_pods" "in_zone" {
  zone = "zone-1"
}

output "names" {
  value = data.cloudstack_pods.in_zone.pods[*].name
}
