variable "instance_id" {
  type = string
}

variable "private_key" {
  type      = string
  ephemeral = true
}

# Pass its password to a connection block, a provider or a write-only argument.
ephemeral "cloudstack_instance_password" "windows" {
  virtual_machine_id = var.instance_id
  private_key        = var.private_key
}
