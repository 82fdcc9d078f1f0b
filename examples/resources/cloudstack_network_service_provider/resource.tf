variable "physical_network_id" {
  type = string
}

resource "cloudstack_network_service_provider" "config_drive" {
  name                = "ConfigDrive"
  physical_network_id = var.physical_network_id
  service_list        = ["UserData"]
  state               = "Enabled"
}
