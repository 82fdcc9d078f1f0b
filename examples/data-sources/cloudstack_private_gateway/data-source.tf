variable "vpc_id" {
  type = string
}

data "cloudstack_private_gateway" "found" {
  filter {
    name  = "vpc_id"
    value = var.vpc_id
  }
}

output "ip_address" {
  value = data.cloudstack_private_gateway.found.ip_address
}
