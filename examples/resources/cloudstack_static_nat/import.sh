# By the public IP address's ID, in any project.
terraform import cloudstack_static_nat.bastion 6679a33b-c4ef-4d55-a9d6-9150f5cf897a
