resource "cloudstack_domain" "research" {
  name           = "research"
  network_domain = "research.example.com"
}
