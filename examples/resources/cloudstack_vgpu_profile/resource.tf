variable "gpu_card_id" {
  type = string
}

resource "cloudstack_vgpu_profile" "half" {
  gpu_card_id               = var.gpu_card_id
  name                      = "A10-12Q"
  max_vgpu_per_physical_gpu = 2
  video_ram                 = 12288
}

resource "cloudstack_service_offering_fixed" "gpu" {
  name         = "gpu"
  display_text = "4 CPUs, 16 GiB, half an A10"
  cpu_number   = 4
  cpu_speed    = 2000
  memory       = 16384
  gpu          = { vgpu_profile_id = cloudstack_vgpu_profile.half.id }
}
