package live

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/service/api"
)

// stocker gives a server the objects that our simulator has beyond Apache's image. After an error it does nothing.
type stocker struct {
	ctx context.Context //nolint:containedctx // A stocker lasts for one call.
	*Client
	Inventory
	err error
}

func (c *Client) stock(ctx context.Context, inventory Inventory) error {
	s := &stocker{ctx: ctx, Client: c, Inventory: inventory}
	s.stockOfferings()
	s.stockNetworkOfferings()
	s.stockImages()
	s.stockServices()
	if s.Hypervisor == simulator.Hypervisor {
		s.stockZone(simulator.SecurityGroupZone, "Advanced", 1)
		s.stockZone(simulator.BasicZone, "Basic", 2)
	}
	if s.id("listServiceOfferings", simulator.ZonalOffering) == "" {
		for i, zone := range []string{s.Zone, simulator.SecurityGroupZone} {
			s.offering(simulator.ZonalOffering, fmt.Sprint("cpunumber ", i+1, " cpuspeed 500 memory 512 zoneid ", s.id("listZones", zone)))
		}
	}
	return s.err
}

// run returns the ID of the object in a command's reply.
func (s *stocker) run(command string, params ...string) string {
	if s.err != nil {
		return ""
	}
	made, err := Make[api.Named](s.ctx, s.Client, command, params...)
	s.err = err
	return made.ID
}

// id returns the ID of the object of a name, or nothing.
func (s *stocker) id(list, name string, params ...string) string {
	if s.err != nil {
		return ""
	}
	var rows []*api.Named
	rows, s.err = List[api.Named](s.ctx, s.Client, list, params...)
	if i := slices.IndexFunc(rows, func(row *api.Named) bool { return row.Name == name }); i >= 0 {
		return rows[i].ID
	}
	return ""
}

// serves reports whether the server has a command.
func (s *stocker) serves(command string) bool {
	_, err := s.Do(s.ctx, "listApis", "name", command)
	return err == nil
}

func described(name, params string) []string {
	return append(strings.Fields(params), "name", name, "displaytext", name)
}

func (s *stocker) offering(name, params string) {
	s.run("createServiceOffering", described(name, params)...)
}

func (s *stocker) stockOfferings() {
	for _, o := range [][2]string{
		{simulator.KubernetesOffering, "cpunumber 2 cpuspeed 1000 memory 2048"},
		{simulator.LargeKubernetesOffering, "cpunumber 4 cpuspeed 1000 memory 4096"},
		{simulator.CustomOffering, "customized true"},
		{simulator.ConstrainedOffering, "customized true cpuspeed 1000 mincpunumber 1 maxcpunumber 8 minmemory 512 maxmemory 16384"},
		{simulator.HAOffering, "cpunumber 1 cpuspeed 500 memory 512 offerha true"},
		{simulator.StaticOffering, "cpunumber 2 cpuspeed 1000 memory 1024 dynamicscalingenabled false"},
		{simulator.FixedRootOffering, "cpunumber 1 cpuspeed 500 memory 512 rootdisksize 10"},
	} {
		if s.id("listServiceOfferings", o[0]) == "" {
			s.offering(o[0], o[1])
		}
	}
	if s.id("listDiskOfferings", simulator.CustomIOPSDisk) == "" {
		s.run("createDiskOffering", described(simulator.CustomIOPSDisk, "customized true customizediops true")...)
	}
}

func (s *stocker) stockNetworkOfferings() {
	if s.id("listNetworkOfferings", simulator.SelfServiceNetworkOffering) != "" {
		return
	}
	params := described(simulator.SelfServiceNetworkOffering, "guestiptype Shared traffictype Guest specifyipranges true supportedservices Dhcp,Dns,UserData")
	for i, service := range []string{"Dhcp", "Dns", "UserData"} {
		entry := fmt.Sprintf("serviceproviderlist[%d].", i)
		params = append(params, entry+"service", service, entry+"provider", "VirtualRouter")
	}
	s.run("updateNetworkOffering", "id", s.run("createNetworkOffering", params...), "state", "Enabled")
}

func (s *stocker) stockImages() {
	for name, flag := range map[string]string{simulator.PasswordTemplate: "passwordenabled", simulator.ScalableTemplate: "isdynamicallyscalable"} {
		if s.id("listTemplates", name, "templatefilter", "featured") == "" {
			s.run("registerTemplate", append(described(name, flag+" true ispublic true isfeatured true requireshvm false"),
				"zoneid", s.id("listZones", s.Zone), "hypervisor", s.Hypervisor, "format", s.TemplateFormat, "url", s.TemplateURL,
				"ostypeid", s.run("listOsTypes", "description", s.OSType))...)
		}
		if s.err == nil {
			s.err = s.awaitTemplate(s.ctx, name, s.Zone)
		}
	}
}

// stockServices stocks those that a server may lack.
func (s *stocker) stockServices() {
	for _, name := range []string{simulator.KubernetesVersion, simulator.NextKubernetesVersion, simulator.FarKubernetesVersion} {
		if s.serves("addKubernetesSupportedVersion") && s.id("listKubernetesSupportedVersions", name) == "" {
			s.run("addKubernetesSupportedVersion", "name", name, "semanticversion", name[1:], "url", s.ISOURL,
				"mincpunumber", "2", "minmemory", "2048", "zoneid", s.id("listZones", s.Zone))
		}
	}
	if s.serves("importBackupOffering") && s.id("listBackupOfferings", s.BackupOffering) == "" {
		s.run("importBackupOffering", "name", s.BackupOffering, "description", s.BackupOffering, "zoneid", s.id("listZones", s.Zone),
			"externalid", "gold-policy", "allowuserdrivenbackups", "true")
	}
	if s.serves("addObjectStoragePool") && s.id("listObjectStoragePools", s.ObjectStore) == "" {
		// This provider stores nothing, but the server resolves the address.
		s.run("addObjectStoragePool", "name", s.ObjectStore, "provider", "Simulator", "url", s.TemplateURL)
	}
}

// stockZone builds a zone with security groups on the Simulator hypervisor, which contacts none of these addresses.
func (s *stocker) stockZone(name, networkType string, number int) {
	if s.id("listZones", name) != "" {
		return
	}
	zone := s.run("createZone", "name", name, "networktype", networkType, "securitygroupenabled", "true", "dns1", "192.0.2.6", "internaldns1", "192.0.2.6")
	physical := s.run("createPhysicalNetwork", "zoneid", zone, "name", name, "isolationmethods", "VLAN")
	for _, traffic := range []string{"Guest", "Management"} {
		s.run("addTrafficType", "physicalnetworkid", physical, "traffictype", traffic)
	}
	s.run("updatePhysicalNetwork", "id", physical, "state", "Enabled")
	for _, name := range []string{"VirtualRouter", "SecurityGroupProvider"} {
		provider := s.id("listNetworkServiceProviders", name, "physicalnetworkid", physical)
		if name == "VirtualRouter" {
			s.run("configureVirtualRouterElement", "id", s.run("listVirtualRouterElements", "nspid", provider), "enabled", "true")
		}
		s.run("updateNetworkServiceProvider", "id", provider, "state", "Enabled")
	}
	addresses := func(subnet, netmask string) []string {
		return []string{"zoneid", zone, "gateway", subnet + ".1", "netmask", netmask, "startip", subnet + ".2", "endip", subnet + ".200"}
	}
	pod := s.run("createPod", append(addresses(fmt.Sprint("172.16.", 15+number), "255.255.255.0"), "name", fmt.Sprint("POD", number))...)
	guests := addresses(fmt.Sprintf("10.%d.0", 10+10*number), "255.255.0.0")
	offering := []string{"networkofferingid", s.id("listNetworkOfferings", simulator.SecurityGroupNetworkOffering)}
	if networkType == "Basic" {
		network := s.run("createNetwork", slices.Concat(described("defaultGuestNetwork", "zoneid "+zone), offering)...)
		s.run("createVlanIpRange", append(guests, "networkid", network, "podid", pod, "forvirtualnetwork", "false")...)
	} else {
		s.run("createNetwork", slices.Concat(described(simulator.SharedNetwork, "vlan 60"), offering, guests)...)
	}
	place := []string{"zoneid", zone, "podid", pod}
	cluster := fmt.Sprint("C", number+1)
	place = append(place, "clusterid", s.run("addCluster", append(place, "clustername", cluster, "hypervisor", s.Hypervisor, "clustertype", "CloudManaged")...))
	s.run("addHost", append(place, "hypervisor", s.Hypervisor, "url", "http://sim/"+cluster+"/h0", "username", "root", "password", "password")...)
	s.run("createStoragePool", append(place, "name", "Primary of "+name, "url", "nfs://192.0.2.6:/export/"+name+"/primary")...)
	s.run("addImageStore", "zoneid", zone, "provider", "NFS", "url", "nfs://192.0.2.6:/export/"+name+"/secondary")
	s.run("updateZone", "id", zone, "allocationstate", "Enabled")
	if s.err == nil {
		s.err = s.awaitTemplate(s.ctx, s.Template, name)
	}
}
