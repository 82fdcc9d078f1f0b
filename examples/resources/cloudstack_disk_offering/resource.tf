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

variable "domain_id" {
  type = string
}

# Encrypted and throttled, for one domain. Its administrator may make this one.
resource "cloudstack_disk_offering" "tenant" {
  name         = "Encrypted"
  display_text = "50 GiB, 500 IOPS each way"
  disk_size    = 50
  domain_ids   = [var.domain_id]
  encrypt      = true

  iops_read_rate            = 500
  iops_read_rate_max        = 2000
  iops_read_rate_max_length = 60
  iops_write_rate           = 500
}
