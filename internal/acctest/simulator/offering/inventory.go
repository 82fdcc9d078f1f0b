package offering

import (
	"slices"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
	"terraform-provider-cloudstack/internal/acctest/simulator/infrastructure"
)

// The offerings of the initial inventory.
const (
	SmallOffering           = "Small Instance"            // 1 × 500 MHz, 512 MB
	MediumOffering          = "Medium Instance"           // 1 × 1000 MHz, 1024 MB
	KubernetesOffering      = "Kubernetes Instance"       // 2 × 1000 MHz, 2048 MB
	LargeKubernetesOffering = "Large Kubernetes Instance" // 4 × 1000 MHz, 4096 MB
	CustomOffering          = "Custom Instance"           // unconstrained
	ConstrainedOffering     = "Constrained Instance"      // 1 to 8 × 1000 MHz, 512 to 16384 MB
	HAOffering              = "HA Instance"
	StaticOffering          = "Static Instance"     // 2 × 1000 MHz, 1024 MB, the only one without dynamic scaling
	FixedRootOffering       = "Fixed Root Instance" // a root disk of 10 GiB
	ZonalOffering           = "Zonal Instance"      // one in MainZone, and one with 2 CPUs in SecurityGroupZone

	defaultRouterOffering = "System Offering For Software Router"

	SmallDisk      = "Small"  // 5 GiB
	MediumDisk     = "Medium" // 20 GiB
	LargeDisk      = "Large"  // 100 GiB
	CustomDisk     = "Custom"
	CustomIOPSDisk = "Custom IOPS" // custom size and IOPS

	IsolatedNetworkOffering      = "DefaultIsolatedNetworkOfferingWithSourceNatService"
	VLANNetworkOffering          = "DefaultIsolatedNetworkOffering"
	TierNetworkOffering          = "DefaultIsolatedNetworkOfferingForVpcNetworks"
	TierNoLBNetworkOffering      = "DefaultIsolatedNetworkOfferingForVpcNetworksNoLB"
	InternalLBNetworkOffering    = TierNetworkOffering + "WithInternalLB"
	SharedNetworkOffering        = "DefaultSharedNetworkOffering"
	SecurityGroupNetworkOffering = "DefaultSharedNetworkOfferingWithSGService"
	L2NetworkOffering            = "DefaultL2NetworkOffering"
	L2VLANNetworkOffering        = "DefaultL2NetworkOfferingVlan"
	SelfServiceNetworkOffering   = "Self-service shared network" // takes no VLAN, so every role may use it
	DualStackNetworkOffering     = "Dual stack network"
	RoutedNetworkOffering        = "Routed network" // from 4.20
	RoutedTierNetworkOffering    = "Routed tier"    // from 4.20

	DefaultVPCOffering   = "Default VPC offering"
	RedundantVPCOffering = "Redundant VPC offering"
	RoutedVPCOffering    = "Routed VPC" // from 4.20
)

func stockOfferings(c *cloud.Cloud) {
	main, grouped := infrastructure.Zones.Named(c, nil, infrastructure.MainZone), infrastructure.Zones.Named(c, nil, infrastructure.SecurityGroupZone)
	named := func(name string, in ...*cloud.Zone) cloud.Record {
		return cloud.Record{Name: name, DisplayText: name, Zones: in}
	}
	for _, o := range []*Service{
		{Record: named(SmallOffering), Size: Size{1, 500, 512}},
		{Record: named(MediumOffering), Size: Size{1, 1000, 1024}},
		{Record: named(KubernetesOffering), Size: Size{2, 1000, 2048}},
		{Record: named(CustomOffering)},
		{Record: named(ConstrainedOffering), Size: Size{Speed: 1000}, least: Size{CPUs: 1, Memory: 512}, most: Size{CPUs: 8, Memory: 16384}},
		{Record: named(HAOffering), Size: Size{1, 500, 512}, HA: true},
		{Record: named(StaticOffering), Size: Size{2, 1000, 1024}, Static: true},
		{Record: named(FixedRootOffering), Size: Size{1, 500, 512}, RootGiB: 10},
		{Record: named(ZonalOffering, main), Size: Size{1, 500, 512}},
		{Record: named(ZonalOffering, grouped), Size: Size{2, 500, 512}},
		{Record: named(LargeKubernetesOffering), Size: Size{4, 1000, 4096}},
		{Record: named(defaultRouterOffering), Size: Size{1, 500, 512}, systemKind: routerKind},
	} {
		addOffering(c, o)
	}
	for _, o := range []*Disk{
		{Record: cloud.Record{Name: SmallDisk, DisplayText: "Small Disk, 5 GB"}, GiB: 5},
		{Record: cloud.Record{Name: MediumDisk, DisplayText: "Medium Disk, 20 GB"}, GiB: 20},
		{Record: cloud.Record{Name: LargeDisk, DisplayText: "Large Disk, 100 GB"}, GiB: 100},
		{Record: cloud.Record{Name: CustomDisk, DisplayText: "Custom Disk"}},
		{Record: named(CustomIOPSDisk), CustomIOPS: true},
	} {
		DiskOfferings.Insert(c, o)
	}
}

func stockNetworkOfferings(c *cloud.Cloud) {
	guest := []string{"Dhcp", "Dns", ServiceUserData}
	routed := slices.Concat(guest, []string{ServiceSourceNAT, ServiceStaticNAT, ServiceForwarding, "Vpn"})
	tier := slices.Concat(routed, []string{serviceACL})
	named := func(name string) cloud.Record { return cloud.Record{Name: name} }
	balancedTier := slices.Concat(tier, []string{ServiceBalancer})
	innerTier := slices.Concat(guest, []string{ServiceSourceNAT, serviceACL, ServiceBalancer})
	for _, o := range []*Network{
		{Record: named(SecurityGroupNetworkOffering), GuestType: Shared, SpecifyVLAN: true, Services: slices.Concat(guest, []string{ServiceSecurityGroup})},
		{Record: named(SharedNetworkOffering), GuestType: Shared, SpecifyVLAN: true, Services: guest},
		{Record: named(IsolatedNetworkOffering), GuestType: Isolated, Required: true,
			Services: slices.Concat(routed, []string{ServiceFirewall, ServiceBalancer})},
		{Record: named(VLANNetworkOffering), GuestType: Isolated, SpecifyVLAN: true, Services: guest},
		{Record: named(TierNetworkOffering), GuestType: Isolated, ForVPC: true, Services: slices.Clone(balancedTier)},
		{Record: named(TierNoLBNetworkOffering), GuestType: Isolated, ForVPC: true, Services: tier},
		{Record: named(InternalLBNetworkOffering), GuestType: Isolated, ForVPC: true, BalancesInternally: true, Services: innerTier},
		{Record: named(L2NetworkOffering), GuestType: Layer2},
		{Record: named(L2VLANNetworkOffering), GuestType: Layer2, SpecifyVLAN: true},
	} {
		o.DisplayText, o.builtIn, o.Enabled, o.conserve, o.rate = "Offering for "+o.GuestType+" networks", true, true, !o.ForVPC, defaultNetworkRate
		o.offloadsTLS = c.Knows(routersOffloadTLS)
		stockNetworkOffering(c, o)
	}
	for _, name := range []string{DefaultVPCOffering, RedundantVPCOffering} {
		VPCOfferings.Insert(c, &VPC{Record: cloud.Record{Name: name, DisplayText: name}, Enabled: true, builtIn: true, services: slices.Clone(balancedTier)})
	}
	stockOperatorOfferings(c, guest, routed)
}

// stockOperatorOfferings adds network offerings that a server has only once its operator has made them.
func stockOperatorOfferings(c *cloud.Cloud, guest, natted []string) {
	added := []*Network{
		{Record: cloud.Record{Name: SelfServiceNetworkOffering}, GuestType: Shared, Services: guest},
		{Record: cloud.Record{Name: DualStackNetworkOffering}, GuestType: Isolated, routing: routing{InternetProtocol: "DualStack"},
			Services: slices.Concat(natted, []string{ServiceFirewall})},
	}
	if c.Knows("4.20") {
		routed := routing{NetworkMode: routedMode}
		added = append(added,
			&Network{Record: cloud.Record{Name: RoutedNetworkOffering}, GuestType: Isolated, routing: routed,
				Services: slices.Concat(guest, []string{ServiceFirewall})},
			&Network{Record: cloud.Record{Name: RoutedTierNetworkOffering}, GuestType: Isolated, routing: routed, ForVPC: true,
				Services: slices.Concat(guest, []string{serviceACL})})
		VPCOfferings.Insert(c, &VPC{Record: cloud.Record{Name: RoutedVPCOffering, DisplayText: RoutedVPCOffering}, routing: routed, Enabled: true,
			services: slices.Concat(guest, []string{serviceACL})})
	}
	for _, o := range added {
		o.DisplayText, o.Enabled, o.rate = o.Name, true, defaultNetworkRate
		stockNetworkOffering(c, o)
	}
}

func stockNetworkOffering(c *cloud.Cloud, o *Network) {
	o.specifyRanges = o.GuestType != Layer2 && !o.Routed() && !o.Provides(ServiceSourceNAT)
	o.providers = map[string]string{}
	for _, service := range o.Services {
		o.providers[service] = o.router()
	}
	if o.Provides(ServiceSecurityGroup) {
		o.providers[ServiceSecurityGroup] = groupProvider
	}
	NetworkOfferings.Insert(c, o)
}
