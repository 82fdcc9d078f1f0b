variable "instance_id" {
  type = string
}

resource "cloudstack_instance_schedule" "office_hours" {
  for_each = {
    start = "0 8 * * MON-FRI"
    stop  = "0 19 * * MON-FRI"
  }

  virtual_machine_id = var.instance_id
  action             = each.key
  schedule           = each.value
  timezone           = "Europe/Berlin"
}
