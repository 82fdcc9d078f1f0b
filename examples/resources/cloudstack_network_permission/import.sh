# The network's ID, a colon, and the ID of the account or project.
terraform import cloudstack_network_permission.support 6f1c2b7e-3d4a-4c58-9e0b-8a7d5c3f2e19:0b9d4e52-7a1c-4f36-8d2e-5c6b7a8f9e01
