# The ID is that of the network. All its rules of this kind are imported.
terraform import cloudstack_routing_firewall.web 6f3ee798-d417-4e7a-92bc-95ad41cf1244
