list "cloudstack_project_role" "all" {
  provider = cloudstack

  config {
    project = "shop"
  }
}
