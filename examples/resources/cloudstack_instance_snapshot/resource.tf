variable "machine_id" {
  type = string
}

resource "cloudstack_instance_snapshot" "before_upgrade" {
  virtual_machine_id = var.machine_id
  name               = "before-upgrade"
  snapshot_memory    = true
}
