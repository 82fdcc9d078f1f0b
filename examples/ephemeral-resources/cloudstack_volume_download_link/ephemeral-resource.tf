variable "volume_id" {
  type = string
}

variable "export" {
  type    = bool
  default = false
}

# The server copies the whole volume for a link, so ask for one only when it is needed.
ephemeral "cloudstack_volume_download_link" "export" {
  volume_id = var.volume_id
  enabled   = var.export
}

resource "terraform_data" "export" {
  count = var.export ? 1 : 0

  provisioner "local-exec" {
    command     = "curl --fail --output volume.img \"$LINK\""
    environment = { LINK = ephemeral.cloudstack_volume_download_link.export.url }
  }
}
