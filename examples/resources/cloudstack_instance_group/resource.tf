resource "cloudstack_instance_group" "web" {
  name = "web"
}

resource "cloudstack_instance" "web" {
  count            = 2
  name             = "web-${count.index}"
  group            = cloudstack_instance_group.web.name
  template         = "Debian 12"
  service_offering = "Small Instance"
  zone             = "zone-1"
}
