list "cloudstack_ssh_keypair" "shop" {
  provider = cloudstack

  config {
    project = "shop"
  }
}
