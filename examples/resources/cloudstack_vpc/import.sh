# By ID, in any project.
terraform import cloudstack_vpc.main 79d2ef62-89cc-4de0-b015-7706920bb24e
