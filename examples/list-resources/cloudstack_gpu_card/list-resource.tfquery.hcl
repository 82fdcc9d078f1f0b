list "cloudstack_gpu_card" "all" {
  provider = cloudstack
}
