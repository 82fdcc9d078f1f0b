variable "host_id" {
  type = string
}

data "cloudstack_host_out_of_band" "found" {
  filter {
    name  = "host_id"
    value = var.host_id
  }
}

output "address" {
  value = data.cloudstack_host_out_of_band.found.address
}
