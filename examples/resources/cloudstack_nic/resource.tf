variable "network_id" {
  description = "The ID of an isolated network."
  type        = string
}

variable "instance_id" {
  description = "The ID of an instance."
  type        = string
}

resource "cloudstack_nic" "storage" {
  virtual_machine_id = var.instance_id
  network_id         = var.network_id
  ip_address         = "10.1.2.10"
}
