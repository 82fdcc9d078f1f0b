data "cloudstack_clusters" "in_zone" {
  zone = "zone-1"
}

output "names" {
  value = data.cloudstack_clusters.in_zone.clusters[*].name
}
