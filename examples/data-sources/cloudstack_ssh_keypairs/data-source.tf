data "cloudstack_ssh_keypairs" "shop" {
  project = "shop"
}

output "names" {
  value = data.cloudstack_ssh_keypairs.shop.ssh_keypairs[*].name
}
