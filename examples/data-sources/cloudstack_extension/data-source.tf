# One of the extensions that CloudStack comes with.
data "cloudstack_extension" "proxmox" {
  name = "Proxmox"
}
