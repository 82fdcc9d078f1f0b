data "cloudstack_cluster" "kvm" {
  filter {
    name  = "name"
    value = "^kvm-1$"
  }
}
