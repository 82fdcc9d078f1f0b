variable "network_id" {
  description = "The ID of an isolated network."
  type        = string
}

variable "web_server_ids" {
  description = "The IDs of instances in that network."
  type        = set(string)
}

resource "cloudstack_ipaddress" "web" {
  network_id = var.network_id
}

resource "cloudstack_loadbalancer_rule" "http" {
  name          = "http"
  ip_address_id = cloudstack_ipaddress.web.id
  algorithm     = "leastconn"
  public_port   = 80
  private_port  = 8080
  member_ids    = var.web_server_ids
}

# The rule does not open the firewall by itself.
resource "cloudstack_firewall" "web" {
  ip_address_id = cloudstack_ipaddress.web.id

  rule {
    cidr_list = ["0.0.0.0/0"]
    protocol  = "tcp"
    ports     = ["80"]
  }
}
