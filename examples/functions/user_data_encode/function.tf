resource "cloudstack_user_data" "web" {
  name     = "web"
  userdata = provider::cloudstack::user_data_encode("#cloud-config\npackages: [nginx]\n")
}
