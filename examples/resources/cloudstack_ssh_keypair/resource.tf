variable "public_key" {
  type = string
}

resource "cloudstack_ssh_keypair" "deploy" {
  name       = "deploy"
  public_key = var.public_key
}

# Without public_key the server generates a pair, and private_key holds its private half.
resource "cloudstack_ssh_keypair" "generated" {
  name = "generated"
}
