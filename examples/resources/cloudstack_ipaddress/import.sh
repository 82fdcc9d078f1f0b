# By ID, in any project.
terraform import cloudstack_ipaddress.web 70341ec4-171e-4b57-9956-aacf8e7a1630
