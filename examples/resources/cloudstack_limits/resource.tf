variable "domain_id" {
  type = string
}

resource "cloudstack_limits" "instances" {
  type      = "instance"
  max       = 50
  domain_id = var.domain_id
}

# A limit for one account. Memory counts in MiB.
resource "cloudstack_limits" "memory" {
  type      = "memory"
  max       = 65536
  account   = "platform"
  domain_id = var.domain_id
}
