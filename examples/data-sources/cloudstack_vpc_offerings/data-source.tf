data "cloudstack_vpc_offerings" "all" {}

output "names" {
  value = data.cloudstack_vpc_offerings.all.vpc_offerings[*].name
}
