resource "cloudstack_os_type" "appliance" {
  description = "Appliance OS 3 (64-bit)"
  category    = "Other"
}

resource "cloudstack_iso" "installer" {
  name    = "appliance-3-installer"
  url     = "https://images.example.com/appliance-3.iso"
  os_type = cloudstack_os_type.appliance.id
  zone    = "zone-1"
}
