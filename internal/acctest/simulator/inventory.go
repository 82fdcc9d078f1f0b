package simulator

import (
	"net/netip"
	"slices"

	"github.com/google/uuid"
)

// The names in the initial inventory: that of the official simulator image, and some more.
const (
	Domain          = "ROOT"
	AdminAccount    = "admin"
	UserAccount     = "user"
	OutsiderAccount = "outsider"
	Project         = "terraform"
	Hypervisor      = "Simulator"

	Zone              = "Sandbox-simulator"
	SecurityGroupZone = "Sandbox-security-groups" // advanced, with SharedNetwork
	BasicZone         = "Sandbox-basic"
	SharedNetwork     = "Shared network" // 10.20.0.0/16 and fd00:20::/64, with security groups

	Pod          = "POD0"
	Cluster      = "C0" // Host and SecondHost
	OtherCluster = "C1" // ThirdHost
	Host         = "SimulatedAgent.C0.1"
	SecondHost   = "SimulatedAgent.C0.2"
	ThirdHost    = "SimulatedAgent.C1.1"

	OSType      = "CentOS 5.6 (64-bit)"
	OtherOSType = "Other Linux (64-bit)"

	Template         = "CentOS 5.6 (64-bit) no GUI (Simulator)"
	PasswordTemplate = "Password template"
	ScalableTemplate = "Scalable template"
	TemplateSizeGiB  = 2

	SmallOffering       = "Small Instance"       // 1 × 500 MHz, 512 MB
	MediumOffering      = "Medium Instance"      // 1 × 1000 MHz, 1024 MB
	KubernetesOffering  = "Kubernetes Instance"  // 2 × 1000 MHz, 2048 MB
	CustomOffering      = "Custom Instance"      // unconstrained
	ConstrainedOffering = "Constrained Instance" // 1 to 8 × 1000 MHz, 512 to 16384 MB
	HAOffering          = "HA Instance"
	StaticOffering      = "Static Instance"     // 2 × 1000 MHz, 1024 MB, the only one without dynamic scaling
	FixedRootOffering   = "Fixed Root Instance" // a root disk of 10 GiB
	ZonalOffering       = "Zonal Instance"      // one in Zone, and one with 2 CPUs in SecurityGroupZone

	SmallDisk      = "Small"  // 5 GiB
	MediumDisk     = "Medium" // 20 GiB
	LargeDisk      = "Large"  // 100 GiB
	CustomDisk     = "Custom"
	CustomIOPSDisk = "Custom IOPS" // custom size and IOPS

	IsolatedNetworkOffering      = "DefaultIsolatedNetworkOfferingWithSourceNatService"
	VLANNetworkOffering          = "DefaultIsolatedNetworkOffering"
	TierNetworkOffering          = "DefaultIsolatedNetworkOfferingForVpcNetworks"
	TierNoLBNetworkOffering      = "DefaultIsolatedNetworkOfferingForVpcNetworksNoLB"
	SharedNetworkOffering        = "DefaultSharedNetworkOffering"
	SecurityGroupNetworkOffering = "DefaultSharedNetworkOfferingWithSGService"
	L2NetworkOffering            = "DefaultL2NetworkOffering"
	L2VLANNetworkOffering        = "DefaultL2NetworkOfferingVlan"

	VPCOffering          = "Default VPC offering"
	RedundantVPCOffering = "Redundant VPC offering"
	AllowACL             = "default_allow"
	DenyACL              = "default_deny"

	PublicAddresses = 2000 // in Zone, from 192.168.2.2 on
)

const zoneDNS = "10.147.28.6"

func (c *cloud) stock() {
	c.root = register(c, "domain", &record{name: Domain})
	c.roles = map[Role]*account{
		Admin: c.addAccount(AdminAccount, true), User: c.addAccount(UserAccount, false), Outsider: c.addAccount(OutsiderAccount, false),
	}
	c.addProject(Project, Project, c.roles[Admin], c.roles[User])

	main := c.addZone(&zone{record: record{name: Zone}, guestCIDR: netip.MustParsePrefix("10.1.1.0/24")})
	pod := c.addPod(main, Pod)
	c.addCluster(pod, Cluster, Host, SecondHost)
	c.addCluster(pod, OtherCluster, ThirdHost)
	grouped := c.addZone(&zone{record: record{name: SecurityGroupZone}, securityGroups: true})
	c.addCluster(c.addPod(grouped, "POD1"), "C2", "SimulatedAgent.C2.1")
	basic := c.addZone(&zone{record: record{name: BasicZone}, basic: true, securityGroups: true})
	c.addCluster(c.addPod(basic, "POD2"), "C3", "SimulatedAgent.C3.1")

	c.stockTemplates()
	c.stockOfferings(main, grouped)
	c.stockNetworkOfferings()
	c.addSharedNetwork(grouped, SharedNetwork, "10.20.0.0/16").ip6 = netip.MustParsePrefix("fd00:20::1/64")
	c.addSharedNetwork(basic, "defaultGuestNetwork", "10.30.0.0/16")
	c.addDefaultACL(AllowACL, "Allow")
	c.addDefaultACL(DenyACL, "Deny")

	ip := netip.MustParseAddr("192.168.2.1")
	for range PublicAddresses {
		ip = ip.Next()
		insert(c, &c.addresses, "address", &address{record: record{name: ip.String(), zone: main}})
	}
}

func (c *cloud) addZone(z *zone) *zone {
	z.dns1, z.internalDNS1, z.publicNetworkID = zoneDNS, zoneDNS, uuid.NewString()
	return insert(c, &c.zones, "zone", z)
}

func (c *cloud) addPod(in *zone, name string) *place {
	return insert(c, &c.pods, "pod", &place{record: record{name: name, zone: in}})
}

func (c *cloud) addCluster(pod *place, name string, hosts ...string) {
	cluster := insert(c, &c.clusters, "cluster", &place{record: record{name: name, zone: pod.zone}, pod: pod})
	for _, host := range hosts {
		insert(c, &c.hosts, "host", &place{record{name: host, zone: pod.zone}, pod, cluster})
	}
}

func (c *cloud) stockTemplates() {
	for _, name := range []string{OSType, OtherOSType, "CentOS 5.6 (32-bit)", "Ubuntu 22.04 LTS", "Debian GNU/Linux 12 (64-bit)"} {
		insert(c, &c.osTypes, "ostype", &record{name: name})
	}
	system := &account{record: record{name: "system"}, domain: c.root}
	for _, name := range []string{Template, PasswordTemplate, ScalableTemplate} {
		insert(c, &c.templates, "template", &template{
			record: record{name: name, displayText: name, owner: system, public: true},
			zones:  slices.Clone(c.zones), crossZones: true, featured: true, builtIn: true,
			format: "VHD", hypervisor: Hypervisor, arch: defaultArch, osType: c.osTypes[0], details: map[string]string{},
			passwordEnabled: name == PasswordTemplate, scalable: name == ScalableTemplate,
		})
	}
}

func (c *cloud) stockOfferings(main, grouped *zone) {
	named := func(name string, in *zone) record { return record{name: name, displayText: name, zone: in} }
	for _, o := range []*offering{
		{record: named(SmallOffering, nil), size: size{1, 500, 512}},
		{record: named(MediumOffering, nil), size: size{1, 1000, 1024}},
		{record: named(KubernetesOffering, nil), size: size{2, 1000, 2048}},
		{record: named(CustomOffering, nil)},
		{record: named(ConstrainedOffering, nil), size: size{speed: 1000}, least: size{cpus: 1, memory: 512}, most: size{cpus: 8, memory: 16384}},
		{record: named(HAOffering, nil), size: size{1, 500, 512}, ha: true},
		{record: named(StaticOffering, nil), size: size{2, 1000, 1024}, static: true},
		{record: named(FixedRootOffering, nil), size: size{1, 500, 512}, rootGiB: 10},
		{record: named(ZonalOffering, main), size: size{1, 500, 512}},
		{record: named(ZonalOffering, grouped), size: size{2, 500, 512}},
	} {
		insert(c, &c.offerings, "offering", o)
	}
	for _, o := range []*diskOffering{
		{record: record{name: SmallDisk, displayText: "Small Disk, 5 GB"}, gib: 5},
		{record: record{name: MediumDisk, displayText: "Medium Disk, 20 GB"}, gib: 20},
		{record: record{name: LargeDisk, displayText: "Large Disk, 100 GB"}, gib: 100},
		{record: record{name: CustomDisk, displayText: "Custom Disk"}},
		{record: named(CustomIOPSDisk, nil), customIOPS: true},
	} {
		insert(c, &c.diskOfferings, "diskoffering", o)
	}
}

func (c *cloud) stockNetworkOfferings() {
	guest := []string{"Dhcp", "Dns", serviceUserData}
	routed := slices.Concat(guest, []string{serviceSourceNAT, serviceStaticNAT, serviceForwarding, "Vpn"})
	tier := slices.Concat(routed, []string{serviceACL})
	for _, o := range []*networkOffering{
		{record: record{name: SecurityGroupNetworkOffering}, guestType: shared, specifyVLAN: true, services: slices.Concat(guest, []string{serviceSecurityGroup})},
		{record: record{name: SharedNetworkOffering}, guestType: shared, specifyVLAN: true, services: guest},
		{record: record{name: IsolatedNetworkOffering}, guestType: isolated, required: true, services: slices.Concat(routed, []string{serviceFirewall, serviceBalancer})},
		{record: record{name: VLANNetworkOffering}, guestType: isolated, specifyVLAN: true, services: guest},
		{record: record{name: TierNetworkOffering}, guestType: isolated, forVPC: true, services: slices.Concat(tier, []string{serviceBalancer})},
		{record: record{name: TierNoLBNetworkOffering}, guestType: isolated, forVPC: true, services: tier},
		{record: record{name: TierNetworkOffering + "WithInternalLB"}, guestType: isolated, forVPC: true, services: slices.Concat(guest, []string{serviceSourceNAT, serviceACL, serviceBalancer})},
		{record: record{name: L2NetworkOffering}, guestType: layer2},
		{record: record{name: L2VLANNetworkOffering}, guestType: layer2, specifyVLAN: true},
	} {
		o.displayText, o.builtIn, o.enabled, o.conserve, o.rate = "Offering for "+o.guestType+" networks", true, true, !o.forVPC, defaultNetworkRate
		insert(c, &c.networkOfferings, "networkoffering", o)
	}
	for _, name := range []string{VPCOffering, RedundantVPCOffering} {
		insert(c, &c.vpcOfferings, "vpcoffering", &record{name: name, displayText: name})
	}
}

func (c *cloud) addSharedNetwork(in *zone, name, cidr string) *network {
	prefix := netip.MustParsePrefix(cidr)
	n := &network{
		record:   record{name: name, displayText: name, zone: in, public: true},
		offering: ownedBy(c.networkOfferings, nil, SecurityGroupNetworkOffering), vlan: "untagged",
	}
	n.setSubnet(prefix, prefix.Addr().Next())
	return c.addNetwork(n)
}
