data "cloudstack_ssh_keypair" "deploy" {
  name = "deploy"
}

output "fingerprint" {
  value = data.cloudstack_ssh_keypair.deploy.fingerprint
}
