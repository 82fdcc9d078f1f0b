variable "security_group_id" {
  type = string
}

data "cloudstack_security_group_rule" "found" {
  filter {
    name  = "security_group_id"
    value = var.security_group_id
  }
}

output "rule" {
  value = data.cloudstack_security_group_rule.found.rule
}
