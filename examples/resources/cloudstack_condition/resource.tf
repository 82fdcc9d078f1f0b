variable "counter_id" {
  type = string
}

variable "domain_id" {
  type = string
}

resource "cloudstack_condition" "busy" {
  counter_id          = var.counter_id
  relational_operator = "GT"
  threshold           = 80
  account_name        = "platform"
  domain_id           = var.domain_id
}
