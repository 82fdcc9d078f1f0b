# The ID is the volume's.
terraform import cloudstack_attach_volume.data 6f3ee798-d417-4e7a-92bc-95ad41cf1244
