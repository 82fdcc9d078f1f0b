# The ID is that of the instance.
terraform import cloudstack_kubernetes_node.gpu 6f3ee798-d417-4e7a-92bc-95ad41cf1244
