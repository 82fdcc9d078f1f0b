package census

// Kind is a kind of object, and how a root administrator lists it.
type Kind struct {
	Name string
	// Data marks an object that holds something which no configuration can bring back.
	Data bool
	// Scales marks an object whose instances come and go as it is edited.
	Scales bool

	command string
	params  []string
	// owned marks a list that leaves out the objects of projects unless it is asked for those.
	owned bool
	// parent is the kind for each object of which the list must be asked, with its ID in parentParam.
	parent, parentParam string
	// key names the fields that tell the rows apart, where that is not the ID.
	key []string
	// parts names the fields whose elements are objects of their own, with the ID in ruleid.
	parts []string
	// ignored names the fields that two creates of the same thing need not share, though they often do.
	ignored []string
	// purge is the command that deletes an object which a destroy has left.
	purge string
	// ordered marks a list whose order has a meaning.
	ordered bool
	// neverGone marks a kind whose state Free means unused, where an address's means released.
	neverGone bool
}

func global(name, command string, params ...string) Kind {
	return Kind{Name: name, command: command, params: params}
}

func everyones(name, command string, params ...string) Kind {
	return global(name, command, append(params, "listall", "true")...)
}

func owned(name, command string, params ...string) Kind {
	kind := everyones(name, command, params...)
	kind.owned = true
	return kind
}

func (k Kind) of(parent, param string) Kind {
	k.parent, k.parentParam = parent, param
	return k
}

func (k Kind) keyed(fields ...string) Kind {
	k.key = fields
	return k
}

func (k Kind) withData() Kind {
	k.Data = true
	return k
}

func (k Kind) purgedBy(command string) Kind {
	k.purge = command
	return k
}

func (k Kind) ignoring(fields ...string) Kind {
	k.ignored = fields
	return k
}

func (k Kind) scaling() Kind {
	k.Scales = true
	return k
}

// kinds has each parent before the kinds that are listed by it.
var kinds = []Kind{
	everyones("domain", "listDomains"),
	everyones("account", "listAccounts"),
	everyones("user", "listUsers"),
	everyones("project", "listProjects").ignoring("projectaccountname"),
	global("project member", "listProjectAccounts").of("project", "projectid").keyed("accountid", "userid"),
	global("project role", "listProjectRoles").of("project", "projectid"),
	{Name: "project role rule", command: "listProjectRolePermissions", parent: "project", parentParam: "projectid", ordered: true},
	global("role", "listRoles"),
	{Name: "role rule", command: "listRolePermissions", parent: "role", parentParam: "roleid", ordered: true},
	global("domain limit", "listResourceLimits").of("domain", "domainid").keyed("resourcetype", "tag"),
	// A project's hidden account keeps the project's first name.
	global("project limit", "listResourceLimits").of("project", "projectid").keyed("resourcetype", "tag").ignoring("account"),
	global("account limit", "listResourceLimits").of("account", "account").keyed("resourcetype", "tag"),
	global("setting", "listConfigurations").keyed("name"),
	global("tariff", "quotaTariffList").keyed("name"),
	owned("webhook", "listWebhooks"),
	// A path stays ready when its extension is disabled.
	global("extension", "listExtensions").ignoring("pathready"),
	global("custom action", "listCustomActions"),

	global("zone", "listZones"),
	global("pod", "listPods"),
	global("cluster", "listClusters"),
	global("host", "listHosts"),
	global("storage pool", "listStoragePools"),
	global("image store", "listImageStores"),
	global("physical network", "listPhysicalNetworks"),
	global("traffic type", "listTrafficTypes").of("physical network", "physicalnetworkid"),
	global("service provider", "listNetworkServiceProviders"),
	global("address range", "listVlanIpRanges"),
	global("storage range", "listStorageNetworkIpRange"),
	global("system VM", "listSystemVms"),
	global("zone dedication", "listDedicatedZones").keyed("zoneid"),
	global("pod dedication", "listDedicatedPods").keyed("podid"),
	global("cluster dedication", "listDedicatedClusters").keyed("clusterid"),
	global("host dedication", "listDedicatedHosts").keyed("hostid"),
	global("dedicated VLANs", "listDedicatedGuestVlanRanges"),

	global("service offering", "listServiceOfferings"),
	global("system offering", "listServiceOfferings", "issystem", "true"),
	global("disk offering", "listDiskOfferings"),
	global("network offering", "listNetworkOfferings"),
	global("VPC offering", "listVPCOfferings"),

	owned("VPC", "listVPCs"),
	owned("network", "listNetworks"),
	owned("address", "listPublicIpAddresses"),
	owned("ACL", "listNetworkACLLists"),
	global("ACL rule", "listNetworkACLs", "listall", "true").of("ACL", "aclid"),
	owned("private gateway", "listPrivateGateways"),
	owned("route", "listStaticRoutes"),
	global("network permission", "listNetworkPermissions").of("network", "networkid").keyed("accountid"),
	owned("reserved address", "listPublicIpAddresses", "state", "Reserved"),
	global("IPv6 prefix", "listGuestNetworkIpv6Prefixes"),
	global("zone subnet", "listIpv4SubnetsForZone"),
	{Name: "guest subnet", command: "listIpv4SubnetsForGuestNetwork", neverGone: true},
	global("ASN range", "listASNRanges"),
	global("BGP peer", "listBgpPeers"),
	owned("firewall rule", "listFirewallRules"),
	owned("egress rule", "listEgressFirewallRules"),
	owned("IPv6 rule", "listIpv6FirewallRules"),
	owned("forward", "listPortForwardingRules"),
	owned("balancer", "listLoadBalancerRules"),
	// A rule is Active from its first member on.
	owned("internal balancer", "listLoadBalancers").ignoring("loadbalancerrule.state"),
	global("balancer member", "listLoadBalancerRuleInstances").of("balancer", "id"),
	global("stickiness", "listLBStickinessPolicies").of("balancer", "lbruleid").keyed("lbruleid"),
	global("certificate", "listSslCerts").of("account", "accountid"),
	global("project certificate", "listSslCerts").of("project", "projectid"),
	{Name: "security group", command: "listSecurityGroups", params: []string{"listall", "true"}, owned: true, parts: []string{"ingressrule", "egressrule"}},
	owned("VPN gateway", "listVpnGateways"),
	owned("customer gateway", "listVpnCustomerGateways"),
	owned("VPN connection", "listVpnConnections"),
	owned("remote access VPN", "listRemoteAccessVpns"),
	owned("VPN user", "listVpnUsers"),

	// The server notes in a detail that an instance has ever been stopped, and then reports the firmware that it always had.
	// It keeps the root disk's first size in another detail. The volume shows the true one, as a detail does for UEFI.
	// No command takes an instance out of its group. It goes into one without a name, so only the group's name is compared.
	owned("instance", "listVirtualMachines", "userdata", "true").withData().purgedBy("expungeVirtualMachine").
		ignoring("details.Message.ReservedCapacityFreed.Flag", "boottype", "bootmode", "details.rootdisksize", "groupid"),
	global("schedule", "listVMSchedule").of("instance", "virtualmachineid"),
	global("backup schedule", "listBackupSchedule").of("instance", "virtualmachineid").keyed("intervaltype"),
	owned("instance snapshot", "listVMSnapshot").withData(),
	owned("backup", "listBackups").withData(),
	// The server chooses a volume's pool when it is first used, and it stays there.
	owned("volume", "listVolumes").withData().purgedBy("deleteVolume").ignoring("state", "storage", "storageid"),
	// The row of a snapshot has only one of its tags.
	owned("snapshot", "listSnapshots").withData().ignoring("tags"),
	global("snapshot tag", "listTags", "listall", "true").of("snapshot", "resourceid").keyed("key"),
	global("snapshot policy", "listSnapshotPolicies").of("volume", "volumeid"),
	owned("shared file system", "listSharedFileSystems").withData().purgedBy("expungeSharedFileSystem"),
	global("backup repository", "listBackupRepositories"),
	global("backup offering", "listBackupOfferings"),
	global("object store", "listObjectStoragePools"),
	owned("bucket", "listBuckets").withData(),
	owned("template", "listTemplates", "templatefilter", "all").keyed("id", "zoneid").withData(),
	owned("ISO", "listIsos", "isofilter", "all").keyed("id", "zoneid"),
	global("OS category", "listOsCategories"),
	global("OS type", "listOsTypes"),
	global("OS mapping", "listGuestOsMapping").of("OS type", "ostypeid"),
	owned("user data", "listUserData"),
	owned("key pair", "listSSHKeyPairs"),
	owned("affinity group", "listAffinityGroups"),

	global("Kubernetes version", "listKubernetesSupportedVersions"),
	// After a resize the server names each type of node's offering, which the nodes show in any case.
	owned("Kubernetes cluster", "listKubernetesClusters").withData().scaling().
		ignoring("controlofferingid", "controlofferingname", "etcdofferingid", "etcdofferingname", "workerofferingid", "workerofferingname"),
	owned("CNI configuration", "listCniConfiguration"),
	global("counter", "listCounters"),
	owned("condition", "listConditions"),
	owned("autoscale policy", "listAutoScalePolicies"),
	owned("autoscale profile", "listAutoScaleVmProfiles"),
	owned("autoscale group", "listAutoScaleVmGroups").scaling(),
}
