resource "cloudstack_kubernetes_version" "current" {
  name             = "v1.33.1"
  semantic_version = "1.33.1"
  url              = "https://images.example.com/kubernetes-1.33.1.iso"
  min_cpu          = 2
  min_memory       = 2048
}
