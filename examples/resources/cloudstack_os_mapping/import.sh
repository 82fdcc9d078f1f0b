terraform import cloudstack_os_mapping.vmware 6f1c2b7e-3d4a-4c58-9e0b-8a7d5c3f2e19
