data "cloudstack_kubernetes_cluster" "apps" {
  name = "apps"
}

resource "cloudstack_instance" "gpu" {
  name             = "gpu-worker"
  template         = "Ubuntu 24.04 for CKS"
  service_offering = "GPU Instance"
  zone             = data.cloudstack_kubernetes_cluster.apps.zone
  network_id       = data.cloudstack_kubernetes_cluster.apps.network_id
}

resource "cloudstack_kubernetes_node" "gpu" {
  kubernetes_cluster_id = data.cloudstack_kubernetes_cluster.apps.id
  virtual_machine_id    = cloudstack_instance.gpu.id
}
