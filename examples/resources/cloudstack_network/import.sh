# By ID, in any project.
terraform import cloudstack_network.web c0a1a318-9391-412a-911d-459927a7f5ad
