data "cloudstack_vgpu_profile" "half" {
  name = "A10-12Q"
}

output "id" {
  value = data.cloudstack_vgpu_profile.half.id
}
