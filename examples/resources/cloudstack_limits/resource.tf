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

# A limit on the cores of offerings with one host tag. The setting resource.limit.host.tags must name the tag.
resource "cloudstack_limits" "fast_cores" {
  type      = "cpu"
  tag       = "fast"
  max       = 16
  domain_id = var.domain_id
}
