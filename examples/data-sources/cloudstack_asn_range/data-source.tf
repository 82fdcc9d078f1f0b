data "cloudstack_asn_range" "found" {
  filter {
    name  = "start_asn"
    value = "64600"
  }
}

output "end_asn" {
  value = data.cloudstack_asn_range.found.end_asn
}
