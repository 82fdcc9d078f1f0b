variable "password" {
  type      = string
  ephemeral = true
}

variable "host_id" {
  type = string
}

resource "cloudstack_host_out_of_band" "first" {
  host_id             = var.host_id
  driver              = "ipmitool"
  address             = "192.0.2.21"
  port                = 623
  username            = "admin"
  password_wo         = var.password
  password_wo_version = 1
}
