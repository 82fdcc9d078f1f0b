# By ID, in any project.
terraform import cloudstack_network_acl.web 7ec03702-fff2-4aad-81d2-90ce4f4bd4ab
