variable "cluster_id" {
  type = string
}

data "cloudstack_dedication" "found" {
  filter {
    name  = "cluster_id"
    value = var.cluster_id
  }
}

output "affinity_group_id" {
  value = data.cloudstack_dedication.found.affinity_group_id
}
