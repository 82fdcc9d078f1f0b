variable "instance_id" {
  type = string
}

resource "cloudstack_instance_snapshot" "before_upgrade" {
  virtual_machine_id = var.instance_id
  name               = "before-upgrade"
  snapshot_memory    = true
}
