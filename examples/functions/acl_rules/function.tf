variable "acl_id" {
  type = string
}

locals {
  # Rules 100, 101, 200 and 300.
  rules = provider::cloudstack::acl_rules([
    { rule_number = 100, protocol = "tcp", cidr_list = ["0.0.0.0/0"], ports = [80, 443] },
    { rule_number = 200, protocol = "tcp", cidr_list = ["10.0.0.0/16"], ports = ["8000-8100"] },
    { rule_number = 300, protocol = "icmp", cidr_list = ["10.0.0.0/16"], description = "Diagnostics" },
  ])
}

resource "cloudstack_network_acl_ruleset" "web" {
  acl_id = var.acl_id

  dynamic "rule" {
    for_each = local.rules
    content {
      rule_number  = rule.value.rule_number
      action       = rule.value.action
      traffic_type = rule.value.traffic_type
      protocol     = rule.value.protocol
      cidr_list    = rule.value.cidr_list
      port         = rule.value.port
      icmp_type    = rule.value.icmp_type
      icmp_code    = rule.value.icmp_code
      description  = rule.value.description
    }
  }
}
