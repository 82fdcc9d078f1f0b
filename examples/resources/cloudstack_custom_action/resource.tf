resource "cloudstack_extension" "lab" {
  name = "lab"
}

resource "cloudstack_custom_action" "checkpoint" {
  extension_id       = cloudstack_extension.lab.id
  name               = "checkpoint"
  allowed_role_types = ["DomainAdmin", "User"]
  timeout            = 120
  success_message    = "{{resourceName}} has a new checkpoint"

  parameter {
    name     = "label"
    type     = "STRING"
    required = true
  }

  parameter {
    name          = "keep_days"
    type          = "NUMBER"
    value_options = ["1", "7", "30"]
  }
}
