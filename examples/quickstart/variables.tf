# The defaults suit the simulator. Set these to run on a real cloud.

variable "zone" {
  description = "The name or ID of an advanced zone."
  type        = string
  default     = "Sandbox-simulator"
}

variable "service_offering" {
  description = "The size of the instances."
  type        = string
  default     = "Small Instance"
}

variable "network_offering" {
  description = "An offering for isolated networks."
  type        = string
  default     = "DefaultIsolatedNetworkOfferingWithSourceNatService"
}

variable "image" {
  description = "A disk image with cloud-init, for the cloud to download."
  type        = object({ url = string, format = string, hypervisor = string, os_type = string })
  default = {
    url        = "http://images.example.com/linux.vhd"
    format     = "VHD"
    hypervisor = "Simulator"
    os_type    = "Other Linux (64-bit)"
  }
}
