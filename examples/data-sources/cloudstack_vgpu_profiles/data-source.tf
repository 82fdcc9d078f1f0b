data "cloudstack_vgpu_profiles" "all" {}

output "names" {
  value = data.cloudstack_vgpu_profiles.all.vgpu_profiles[*].name
}
