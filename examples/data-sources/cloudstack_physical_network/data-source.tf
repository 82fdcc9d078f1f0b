data "cloudstack_physical_network" "main" {
  filter {
    name  = "name"
    value = "^main$"
  }
}
