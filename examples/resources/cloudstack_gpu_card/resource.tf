resource "cloudstack_gpu_card" "a10" {
  name        = "NVIDIA A10"
  vendor_id   = "10de"
  vendor_name = "NVIDIA"
  device_id   = "2236"
  device_name = "A10"
}
