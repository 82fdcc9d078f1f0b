# The extension's ID, and the cluster's.
terraform import cloudstack_extension_registration.proxmox 6f1c2b7e-3d4a-4c58-9e0b-8a7d5c3f2e19:0b9d4e21-7c3f-4a86-b5d2-1e8f6a9c4d70
