variable "acl_id" {
  type = string
}

resource "cloudstack_network_acl_ruleset" "web" {
  acl_id  = var.acl_id
  managed = true

  rule {
    rule_number = 10
    action      = "deny"
    protocol    = "all"
    cidr_list   = ["203.0.113.0/24"]
    description = "Blocked network"
  }

  rule {
    rule_number = 20
    protocol    = "tcp"
    cidr_list   = ["0.0.0.0/0"]
    port        = "443"
  }
}
