resource "cloudstack_project" "shop" {
  name        = "shop"
  displaytext = "The web shop"
}
