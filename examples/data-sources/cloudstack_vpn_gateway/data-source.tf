variable "vpc_id" {
  type = string
}

data "cloudstack_vpn_gateway" "found" {
  filter {
    name  = "vpc_id"
    value = var.vpc_id
  }
}

output "public_ip" {
  value = data.cloudstack_vpn_gateway.found.public_ip
}
