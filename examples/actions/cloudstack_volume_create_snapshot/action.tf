variable "volume_id" {
  type = string
}

# terraform apply -invoke=action.cloudstack_volume_create_snapshot.data
action "cloudstack_volume_create_snapshot" "data" {
  config {
    volume_id = var.volume_id
  }
}

variable "release" {
  type = string
}

# Or take one before each new release.
resource "terraform_data" "release" {
  input = var.release

  lifecycle {
    action_trigger {
      events  = [before_update]
      actions = [action.cloudstack_volume_create_snapshot.data]
    }
  }
}
