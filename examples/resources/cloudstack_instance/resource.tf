resource "cloudstack_instance" "web" {
  name_prefix      = "web-"
  zone             = "zone-1"
  template         = "Debian 12"
  service_offering = "Small Instance"
}

# An instance with two networks, a data disk and a public address.
variable "front_network_id" { type = string }
variable "back_network_id" { type = string }

resource "cloudstack_instance" "app" {
  name             = "app-1"
  zone             = "zone-1"
  template         = "Debian 12"
  service_offering = "Medium Instance"
  keypair          = "deploy"
  root_disk_size   = 20
  expunge          = true

  user_data = <<-EOT
    #cloud-config
    packages: [nginx]
  EOT

  network_interface {
    network_id = var.front_network_id
  }

  network_interface {
    network_id = var.back_network_id
    ip_address = "10.0.2.10"
  }

  data_disk {
    name          = "app-1-data"
    disk_offering = "Custom"
    size          = 50
  }

  associate_public_ip_address = true

  tags = { role = "app" }
}
