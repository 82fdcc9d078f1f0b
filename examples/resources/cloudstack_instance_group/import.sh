terraform import cloudstack_instance_group.web 6f3ee798-d417-4e7a-92bc-95ad41cf1244
