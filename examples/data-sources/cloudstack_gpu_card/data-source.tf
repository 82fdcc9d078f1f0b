data "cloudstack_gpu_card" "a10" {
  name = "NVIDIA A10"
}

output "id" {
  value = data.cloudstack_gpu_card.a10.id
}
