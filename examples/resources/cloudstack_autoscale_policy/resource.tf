variable "condition_id" {
  type = string
}

resource "cloudstack_autoscale_policy" "grow" {
  name          = "grow"
  action        = "SCALEUP"
  condition_ids = [var.condition_id]
  duration      = 300
  quiet_time    = 300
}
