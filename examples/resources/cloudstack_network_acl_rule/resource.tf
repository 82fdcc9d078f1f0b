variable "acl_id" {
  type = string
}

resource "cloudstack_network_acl_rule" "web" {
  acl_id = var.acl_id

  rule {
    rule_number = 10
    protocol    = "tcp"
    cidr_list   = ["10.0.0.0/16"]
    port        = "22"
    description = "SSH from within the VPC"
  }

  # Rules 20 and 21.
  rule {
    rule_number = 20
    protocol    = "tcp"
    cidr_list   = ["0.0.0.0/0"]
    ports       = ["80", "443"]
  }
}
