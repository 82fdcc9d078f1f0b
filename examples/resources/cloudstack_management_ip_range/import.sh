# The ID is the pod's, a colon and the range's first address.
terraform import cloudstack_management_ip_range.system_vms 6f1c2b7e-3d4a-4c58-9e0b-8a7d5c3f2e19:10.20.0.10
