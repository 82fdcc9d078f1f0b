resource "cloudstack_disk_offering" "large" {
  name         = "Large"
  display_text = "200 GiB on shared storage"
  disk_size    = 200
}

# Without disk_size, each volume chooses its own size.
resource "cloudstack_disk_offering" "custom" {
  name         = "Custom SSD"
  display_text = "Any size, on pools with the tag ssd"
  tags         = "ssd"
}
