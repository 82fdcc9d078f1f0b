terraform {
  required_providers {
    cloudstack = { source = "cloudstack/cloudstack", version = "~> 1.0" }
  }
}

data "cloudstack_zones" "all" {}
data "cloudstack_service_offerings" "all" {}
data "cloudstack_templates" "all" {}
data "cloudstack_disk_offerings" "all" {}
data "cloudstack_network_offerings" "all" {}
data "cloudstack_vpc_offerings" "all" {}

output "names" {
  value = {
    zones             = data.cloudstack_zones.all.zones[*].name
    service_offerings = data.cloudstack_service_offerings.all.service_offerings[*].name
    templates         = data.cloudstack_templates.all.templates[*].name
    disk_offerings    = data.cloudstack_disk_offerings.all.disk_offerings[*].name
    network_offerings = data.cloudstack_network_offerings.all.network_offerings[*].name
    vpc_offerings     = data.cloudstack_vpc_offerings.all.vpc_offerings[*].name
  }
}
