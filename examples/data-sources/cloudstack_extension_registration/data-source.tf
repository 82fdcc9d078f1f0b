variable "cluster_id" {
  type = string
}

data "cloudstack_extension_registration" "found" {
  filter {
    name  = "cluster_id"
    value = var.cluster_id
  }
}

output "extension_id" {
  value = data.cloudstack_extension_registration.found.extension_id
}
