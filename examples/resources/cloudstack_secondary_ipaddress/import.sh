# By the address's own ID. The provider searches your instances for it.
terraform import cloudstack_secondary_ipaddress.service ddbddeef-7508-4a38-8ec2-56901dbb8206
