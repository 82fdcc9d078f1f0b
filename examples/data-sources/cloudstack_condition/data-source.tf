variable "condition_id" {
  type = string
}

data "cloudstack_condition" "busy" {
  id = var.condition_id
}
