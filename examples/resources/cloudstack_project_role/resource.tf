resource "cloudstack_project" "shop" {
  name = "shop"
}

resource "cloudstack_project_role" "operator" {
  project_id  = cloudstack_project.shop.id
  name        = "Operator"
  description = "Reads, and restarts instances"

  dynamic "permission" {
    for_each = ["list*", "queryAsyncJobResult", "rebootVirtualMachine"]

    content {
      rule       = permission.value
      permission = "allow"
    }
  }

  permission {
    rule        = "*"
    permission  = "deny"
    description = "Or else every other command is allowed"
  }
}

resource "cloudstack_project_member" "support" {
  project_id      = cloudstack_project.shop.id
  account         = "support"
  project_role_id = cloudstack_project_role.operator.id
}
