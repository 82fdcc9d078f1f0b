resource "cloudstack_template" "debian" {
  name           = "debian-12"
  url            = "https://images.example.com/debian-12.qcow2"
  format         = "QCOW2"
  hypervisor     = "KVM"
  os_type        = "Debian GNU/Linux 12 (64-bit)"
  zone           = "zone-1"
  is_extractable = true
}

ephemeral "cloudstack_template_download_link" "export" {
  template_id = cloudstack_template.debian.id
}

resource "terraform_data" "export" {
  triggers_replace = cloudstack_template.debian.id

  provisioner "local-exec" {
    command     = "curl --fail --output debian.qcow2 \"$LINK\""
    environment = { LINK = ephemeral.cloudstack_template_download_link.export.url }
  }
}
