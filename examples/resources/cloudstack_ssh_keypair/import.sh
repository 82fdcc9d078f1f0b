# The ID is the pair's name.
terraform import cloudstack_ssh_keypair.deploy deploy

# Where several projects have that name:
terraform import cloudstack_ssh_keypair.deploy my-project/deploy
