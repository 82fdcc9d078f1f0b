data "cloudstack_asn_ranges" "fra1" {
  zone = "fra1"
}

output "first_numbers" {
  value = data.cloudstack_asn_ranges.fra1.asn_ranges[*].start_asn
}
