# By the NIC's own ID. The provider searches your instances for it.
terraform import cloudstack_nic.storage 5f7d0cfa-1b6a-42d9-9e76-e61620edd6b1
