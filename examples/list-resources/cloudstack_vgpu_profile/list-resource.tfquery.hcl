list "cloudstack_vgpu_profile" "all" {
  provider = cloudstack
}
