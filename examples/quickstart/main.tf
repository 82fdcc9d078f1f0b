terraform {
  required_providers {
    cloudstack = {
      source  = "cloudstack/cloudstack"
      version = "~> 1.0"
    }
  }
}

# The address and keys come from CLOUDSTACK_API_URL, CLOUDSTACK_API_KEY and CLOUDSTACK_SECRET_KEY.
provider "cloudstack" {}

resource "cloudstack_network" "app" {
  name             = "quickstart"
  cidr             = "10.10.0.0/24"
  network_offering = var.network_offering
  zone             = var.zone
}

# Registered once, and given to every instance made from the template.
resource "cloudstack_user_data" "web" {
  name = "quickstart-web"
  userdata = base64encode(<<-EOT
    #cloud-config
    packages: [nginx]
  EOT
  )
}

resource "cloudstack_template" "web" {
  name       = "quickstart-web"
  url        = var.image.url
  format     = var.image.format
  hypervisor = var.image.hypervisor
  os_type    = var.image.os_type
  zone       = var.zone

  userdata_link {
    userdata_id     = cloudstack_user_data.web.id
    userdata_policy = "ALLOWOVERRIDE"
  }
}

resource "cloudstack_instance" "web" {
  count = 2

  name             = "web-${count.index + 1}"
  template         = cloudstack_template.web.id
  service_offering = var.service_offering
  network_id       = cloudstack_network.app.id
  zone             = var.zone
  expunge          = true
  tags             = { role = "web" }
}

# This instance's own user data takes the place of the template's.
resource "cloudstack_instance" "db" {
  name             = "db"
  template         = cloudstack_template.web.id
  service_offering = var.service_offering
  network_id       = cloudstack_network.app.id
  zone             = var.zone
  expunge          = true
  tags             = { role = "db" }

  user_data = <<-EOT
    #cloud-config
    packages: [postgresql]
  EOT
}
