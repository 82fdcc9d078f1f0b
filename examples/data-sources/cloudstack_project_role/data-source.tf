data "cloudstack_project_role" "operator" {
  project = "shop"
  name    = "Operator"
}
