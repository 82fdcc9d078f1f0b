# The ID is that of the security group. All its rules of this kind are imported.
terraform import cloudstack_security_group_rule.web 6f3ee798-d417-4e7a-92bc-95ad41cf1244
