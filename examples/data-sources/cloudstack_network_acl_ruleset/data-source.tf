variable "acl_id" {
  type = string
}

data "cloudstack_network_acl_ruleset" "found" {
  filter {
    name  = "acl_id"
    value = var.acl_id
  }
}

output "rule" {
  value = data.cloudstack_network_acl_ruleset.found.rule
}
