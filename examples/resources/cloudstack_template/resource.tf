resource "cloudstack_user_data" "baseline" {
  name     = "baseline"
  userdata = base64encode("#cloud-config\npackage_upgrade: true\n")
}

resource "cloudstack_template" "debian" {
  name       = "debian-12"
  url        = "https://images.example.com/debian-12.qcow2"
  format     = "QCOW2"
  hypervisor = "KVM"
  os_type    = "Debian GNU/Linux 12 (64-bit)"
  zone       = "zone-1"

  # Every instance gets this, followed by its own user data.
  userdata_link {
    userdata_id     = cloudstack_user_data.baseline.id
    userdata_policy = "APPEND"
  }
}
