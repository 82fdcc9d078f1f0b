variable "instance_id" {
  description = "The ID of an instance."
  type        = string
}

resource "cloudstack_secondary_ipaddress" "service" {
  virtual_machine_id = var.instance_id
  ip_address         = "10.1.1.100"
}
