resource "cloudstack_template" "debian" {
  name       = "debian-12"
  url        = "https://images.example.com/debian-12.qcow2"
  format     = "QCOW2"
  hypervisor = "KVM"
  os_type    = "Debian GNU/Linux 12 (64-bit)"
  zone       = "zone-1"
}

resource "cloudstack_template_permission" "support" {
  template_id = cloudstack_template.debian.id
  account     = "support"
}
