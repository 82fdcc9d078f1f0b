resource "cloudstack_iso" "debian" {
  name           = "debian-12-installer"
  url            = "https://images.example.com/debian-12-netinst.iso"
  os_type        = "Debian GNU/Linux 12 (64-bit)"
  zone           = "zone-1"
  is_extractable = true
}

ephemeral "cloudstack_iso_download_link" "export" {
  iso_id = cloudstack_iso.debian.id
}

resource "terraform_data" "export" {
  triggers_replace = cloudstack_iso.debian.id

  provisioner "local-exec" {
    command     = "curl --fail --output debian.iso \"$LINK\""
    environment = { LINK = ephemeral.cloudstack_iso_download_link.export.url }
  }
}
