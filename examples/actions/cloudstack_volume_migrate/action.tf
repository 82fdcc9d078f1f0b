variable "volume_id" {
  type = string
}

variable "pool_id" {
  type = string
}

# terraform apply -invoke=action.cloudstack_volume_migrate.data
action "cloudstack_volume_migrate" "data" {
  config {
    volume_id       = var.volume_id
    storage_pool_id = var.pool_id
  }
}
