variable "vpc_id" {
  type = string
}

# terraform apply -invoke=action.cloudstack_vpc_restart.main
action "cloudstack_vpc_restart" "main" {
  config {
    vpc_id = var.vpc_id
  }
}
