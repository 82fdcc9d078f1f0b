list "cloudstack_project_member" "shop" {
  provider = cloudstack

  config {
    project = "shop"
  }
}
