resource "cloudstack_security_group" "web" {
  name = "web"
}

resource "cloudstack_security_group" "bastion" {
  name = "bastion"
}

resource "cloudstack_security_group_rule" "web" {
  security_group_id = cloudstack_security_group.web.id

  rule {
    protocol  = "tcp"
    cidr_list = ["0.0.0.0/0"]
    ports     = ["80", "443"]
  }

  rule {
    protocol                 = "tcp"
    user_security_group_list = [cloudstack_security_group.bastion.name]
    ports                    = ["22"]
  }
}
