# By ID, in any project.
terraform import cloudstack_security_group.web 4a4e42ee-ad3d-40a2-9d39-65c554f615ad
