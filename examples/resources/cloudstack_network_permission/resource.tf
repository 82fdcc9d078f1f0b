resource "cloudstack_network" "lab" {
  name             = "lab"
  cidr             = "10.1.0.0/24"
  network_offering = "DefaultIsolatedNetworkOfferingWithSourceNatService"
  zone             = "fra1"
}

resource "cloudstack_network_permission" "support" {
  network_id = cloudstack_network.lab.id
  account    = "support"
}
