variable "cluster_id" {
  type = string
}

variable "domain_id" {
  type = string
}

resource "cloudstack_dedication" "finance" {
  cluster_id = var.cluster_id
  domain_id  = var.domain_id
}

# Instances of the domain run on the cluster if they have this in affinity_group_ids.
output "affinity_group_id" {
  value = cloudstack_dedication.finance.affinity_group_id
}
