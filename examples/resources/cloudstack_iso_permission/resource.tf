resource "cloudstack_iso" "debian" {
  name    = "debian-12-installer"
  url     = "https://images.example.com/debian-12-netinst.iso"
  os_type = "Debian GNU/Linux 12 (64-bit)"
  zone    = "zone-1"
}

resource "cloudstack_iso_permission" "support" {
  iso_id  = cloudstack_iso.debian.id
  account = "support"
}
