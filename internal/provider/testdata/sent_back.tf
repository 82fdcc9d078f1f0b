# One of each type that CLOUDSTACK_LEGACY_TYPES can send back, in the arguments that both codes have.
# Most optional ones are omitted, since what native code fills in is what 0.6.0's would take for an edit.

locals {
  zone = "Sandbox-simulator"
}

data "cloudstack_zone" "main" {
  name = local.zone
}

# Tenants

resource "cloudstack_domain" "it" {
  name           = "acme"
  network_domain = "acme.internal"
}

resource "cloudstack_role" "it" {
  name = "auditor"
  type = "User"
}

resource "cloudstack_account" "it" {
  username     = "acme"
  first_name   = "A"
  last_name    = "B"
  email        = "a@example.com"
  password     = "Pass-1234"
  account_type = 0
  role_id      = cloudstack_role.it.id
}

resource "cloudstack_user" "it" {
  account    = cloudstack_account.it.username
  username   = "ada"
  first_name = "A"
  last_name  = "B"
  email      = "a@example.com"
  password   = "Pass-1234"
}

resource "cloudstack_project" "it" {
  name        = "team"
  displaytext = "One"
}

resource "cloudstack_limits" "it" {
  type      = "volume"
  account   = cloudstack_account.it.username
  domain_id = cloudstack_domain.it.parent_domain_id
  max       = 7
}

resource "cloudstack_configuration" "it" {
  name      = "password.policy.regex"
  domain_id = cloudstack_domain.it.id
  value     = ".*"
}

resource "cloudstack_quota_tariff" "it" {
  name        = "vm"
  usage_type  = 1
  value       = 0.1
  description = "One"
}

# Offerings

resource "cloudstack_service_offering" "it" {
  name         = "plain"
  display_text = "One"
  cpu_number   = 2
  cpu_speed    = 1000
  memory       = 512
  storage_tags = "ssd"
}

locals {
  root_disk = {
    cache_mode               = "none"
    disk_offering_strictness = false
    provisioning_type        = "thin"
    storage_type             = "shared"
    root_disk_size           = 5
    storage_tags             = "a"
  }
}

resource "cloudstack_service_offering_fixed" "it" {
  name          = "fixed"
  display_text  = "fixed"
  network_rate  = 100
  cpu_number    = 2
  cpu_speed     = 1000
  memory        = 512
  disk_offering = local.root_disk
  zone_ids      = [data.cloudstack_zone.main.id]
}

resource "cloudstack_service_offering_constrained" "it" {
  name           = "constrained"
  display_text   = "constrained"
  network_rate   = 100
  cpu_speed      = 1000
  min_cpu_number = 1
  max_cpu_number = 4
  min_memory     = 512
  max_memory     = 4096
  disk_offering  = local.root_disk
}

resource "cloudstack_service_offering_unconstrained" "it" {
  name          = "unconstrained"
  display_text  = "unconstrained"
  network_rate  = 100
  disk_offering = local.root_disk
}

resource "cloudstack_disk_offering" "it" {
  name         = "fast"
  display_text = "fast"
  disk_size    = 10
}

resource "cloudstack_network_offering" "it" {
  name                  = "plain"
  display_text          = "One"
  guest_ip_type         = "Isolated"
  traffic_type          = "Guest"
  supported_services    = ["Dhcp", "Dns"]
  service_provider_list = { Dhcp = "VirtualRouter", Dns = "VirtualRouter" }
}

# A zone

resource "cloudstack_zone" "it" {
  name          = "west"
  network_type  = "Advanced"
  dns1          = "9.9.9.9"
  internal_dns1 = "10.0.0.2"
}

resource "cloudstack_physical_network" "it" {
  zone_id = cloudstack_zone.it.id
  name    = "main"
  vlan    = "100-199"
}

resource "cloudstack_traffic_type" "it" {
  physical_network_id = cloudstack_physical_network.it.id
  traffic_type        = "Public"
  kvm_network_label   = "cloudbr0"
  xen_network_label   = "xenbr0"
}

resource "cloudstack_network_service_provider" "it" {
  physical_network_id = cloudstack_physical_network.it.id
  name                = "Netscaler"
  service_list        = ["Lb", "StaticNat"]
}

resource "cloudstack_network_service_provider_state" "it" {
  physical_network_id = cloudstack_physical_network.it.id
  name                = "VirtualRouter"
  enabled             = true
}

resource "cloudstack_vlan_ip_range" "it" {
  zone_id             = cloudstack_zone.it.id
  physical_network_id = cloudstack_traffic_type.it.physical_network_id
  for_virtual_network = true
  vlan                = "vlan://50"
  gateway             = "203.0.113.1"
  netmask             = "255.255.255.0"
  start_ip            = "203.0.113.10"
  end_ip              = "203.0.113.20"
}

resource "cloudstack_pod" "it" {
  zone_id          = cloudstack_zone.it.id
  name             = "one"
  allocation_state = "Enabled"
  gateway          = "10.20.0.1"
  netmask          = "255.255.255.0"
  start_ip         = "10.20.0.100"
}

resource "cloudstack_cluster" "it" {
  zone_id      = cloudstack_zone.it.id
  pod_id       = cloudstack_pod.it.id
  cluster_name = "one"
  cluster_type = "CloudManaged"
  hypervisor   = "Simulator"
}

resource "cloudstack_host" "it" {
  zone_id    = cloudstack_zone.it.id
  pod_id     = cloudstack_pod.it.id
  cluster_id = cloudstack_cluster.it.id
  hypervisor = "Simulator"
  url        = "http://sim/c0/west"
  username   = "root"
  password   = "secret"
}

resource "cloudstack_storage_pool" "it" {
  zone_id    = cloudstack_host.it.zone_id
  name       = "one"
  scope      = "ZONE"
  hypervisor = "Simulator"
  url        = "nfs://10.21.0.5/primary"
  tags       = "ssd"
}

resource "cloudstack_secondary_storage" "it" {
  zone_id          = cloudstack_zone.it.id
  storage_provider = "NFS"
  url              = "nfs://10.21.0.5/secondary"
}

# A VPC's links

resource "cloudstack_vpc" "parent" {
  name         = "main"
  cidr         = "10.0.0.0/16"
  vpc_offering = "Default VPC offering"
  zone         = local.zone
}

resource "cloudstack_network_acl" "parent" {
  name   = "link"
  vpc_id = cloudstack_vpc.parent.id
}

resource "cloudstack_private_gateway" "it" {
  vpc_id     = cloudstack_vpc.parent.id
  acl_id     = cloudstack_network_acl.parent.id
  vlan       = "3001"
  gateway    = "10.9.7.1"
  ip_address = "10.9.7.9"
  netmask    = "255.255.255.0"
}

resource "cloudstack_static_route" "it" {
  gateway_id = cloudstack_private_gateway.it.id
  cidr       = "172.16.0.0/16"
}

resource "cloudstack_vpn_gateway" "it" {
  vpc_id = cloudstack_vpc.parent.id
}

resource "cloudstack_vpn_customer_gateway" "it" {
  name       = "office"
  gateway    = "203.0.113.7"
  cidr       = "192.168.0.0/24"
  ipsec_psk  = "first"
  ike_policy = "aes256-sha256;modp2048"
  esp_policy = "aes256-sha256"
}

resource "cloudstack_vpn_connection" "it" {
  customer_gateway_id = cloudstack_vpn_customer_gateway.it.id
  vpn_gateway_id      = cloudstack_vpn_gateway.it.id
}

# Autoscaling

resource "cloudstack_network" "parent" {
  name             = "front"
  cidr             = "10.1.1.0/24"
  network_offering = "DefaultIsolatedNetworkOfferingWithSourceNatService"
  source_nat_ip    = true
  zone             = local.zone
}

resource "cloudstack_ipaddress" "parent" {
  network_id = cloudstack_network.parent.id
}

resource "cloudstack_loadbalancer_rule" "parent" {
  name          = "web"
  ip_address_id = cloudstack_ipaddress.parent.id
  algorithm     = "roundrobin"
  public_port   = 80
  private_port  = 80
  member_ids    = []
}

resource "cloudstack_counter" "it" {
  name             = "load"
  counter_provider = "VirtualRouter"
  source           = "CPU"
  value            = "load"
}

resource "cloudstack_condition" "it" {
  count               = 2
  counter_id          = cloudstack_counter.it.id
  relational_operator = ["GT", "LT"][count.index]
  threshold           = 50
  account_name        = "admin"
  domain_id           = cloudstack_domain.it.parent_domain_id
}

resource "cloudstack_autoscale_policy" "it" {
  count         = 2
  name          = ["up", "down"][count.index]
  action        = ["scaleup", "scaledown"][count.index]
  duration      = 60
  condition_ids = [cloudstack_condition.it[count.index].id]
}

resource "cloudstack_autoscale_vm_profile" "it" {
  zone             = local.zone
  template         = "CentOS 5.6 (64-bit) no GUI (Simulator)"
  service_offering = "Small Instance"
}

resource "cloudstack_autoscale_vm_group" "it" {
  name                 = "web"
  lbrule_id            = cloudstack_loadbalancer_rule.parent.id
  vm_profile_id        = cloudstack_autoscale_vm_profile.it.id
  scaleup_policy_ids   = [cloudstack_autoscale_policy.it[0].id]
  scaledown_policy_ids = [cloudstack_autoscale_policy.it[1].id]
  min_members          = 1
  max_members          = 2
  cleanup              = true
}

# Kubernetes

resource "cloudstack_kubernetes_version" "it" {
  name             = "next"
  semantic_version = "1.32.1"
  min_cpu          = 2
  min_memory       = 2048
  zone             = local.zone
  url              = "http://images.example.com/quick.iso"
}

resource "cloudstack_cni_configuration" "it" {
  name       = "cni"
  cni_config = "LSBjYWxpY28K"
}

resource "cloudstack_service_offering" "parent" {
  name         = "node"
  display_text = "node"
  cpu_number   = 2
  cpu_speed    = 500
  memory       = 2048
}

resource "cloudstack_kubernetes_cluster" "it" {
  name               = "apps"
  zone               = local.zone
  kubernetes_version = cloudstack_kubernetes_version.it.id
  service_offering   = cloudstack_service_offering.parent.name
}
