variable "vpc_id" {
  type = string
}

data "cloudstack_static_route" "found" {
  filter {
    name  = "vpc_id"
    value = var.vpc_id
  }
}

output "cidr" {
  value = data.cloudstack_static_route.found.cidr
}
