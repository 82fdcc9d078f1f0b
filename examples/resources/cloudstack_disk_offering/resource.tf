resource "cloudstack_disk_offering" "large" {
  # The two reach the server swapped, so keep them equal.
  name         = "200 GiB"
  display_text = "200 GiB"
  disk_size    = 200
}
