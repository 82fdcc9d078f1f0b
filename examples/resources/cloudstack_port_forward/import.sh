# The ID is that of the public IP address. All its rules of this kind are imported.
terraform import cloudstack_port_forward.web 6f3ee798-d417-4e7a-92bc-95ad41cf1244
