package simulator

import "net/netip"

type zone struct {
	record
	basic, securityGroups bool
	dns1, internalDNS1    string
	guestCIDR             netip.Prefix
	publicNetworkID       string
}

// place is a pod, a cluster or a host.
type place struct {
	record
	pod, cluster *place
}

func placementCommands() []command {
	const placeParams = pageParams + "name zoneid:zone "
	return []command{
		{name: "listZones", params: pageParams + "id:zone ids:[]zone@4.19.0 name available:bool networktype domainid:domain showcapacities:bool tags:map@4.3", run: listZones},
		{name: "createZone", admin: true, params: "name! networktype! dns1! internaldns1! guestcidraddress securitygroupenabled:bool", run: createZone},
		{name: "deleteZone", admin: true, params: "id:zone!", run: deleteZone},
		{name: "listOsTypes", params: pageParams + "id:ostype description@3.0.1", run: listOSTypes},
		{name: "listPods", admin: true, params: placeParams + "id:pod", run: func(r *request) (body, error) {
			return listPlaces(r, "pod", r.pods)
		}},
		{name: "listClusters", admin: true, params: placeParams + "id:cluster podid:pod", run: func(r *request) (body, error) {
			return listPlaces(r, "cluster", r.clusters)
		}},
		{name: "listHosts", admin: true, params: placeParams + "id:host podid:pod clusterid:cluster type state details:list", run: func(r *request) (body, error) {
			return listPlaces(r, "host", r.hosts)
		}},
	}
}

func (z *zone) networkType() string {
	if z.basic {
		return "Basic"
	}
	return "Advanced"
}

type zoneReply struct {
	identityReply
	NetworkType     string     `json:"networktype"`
	SecurityGroups  bool       `json:"securitygroupsenabled"`
	AllocationState string     `json:"allocationstate"`
	DHCPProvider    string     `json:"dhcpprovider"`
	LocalStorage    bool       `json:"localstorageenabled"`
	DNS1            string     `json:"dns1,omitempty"`
	InternalDNS1    string     `json:"internaldns1,omitempty"`
	GuestCIDR       string     `json:"guestcidraddress,omitempty"`
	Type            string     `json:"type"`
	Tags            []tagReply `json:"tags"`
}

func (r *request) zoneReply(z *zone) zoneReply {
	reply := zoneReply{
		identityReply: z.identity(), NetworkType: z.networkType(), SecurityGroups: z.securityGroups,
		AllocationState: "Enabled", DHCPProvider: "VirtualRouter", Type: "Core", Tags: z.tagReplies(),
	}
	if r.caller.admin {
		reply.DNS1, reply.InternalDNS1, reply.GuestCIDR = z.dns1, z.internalDNS1, prefixText(z.guestCIDR)
	}
	return reply
}

func listZones(r *request) (body, error) {
	return listing[*zone, zoneReply]{
		key: "zone", rows: r.zones, reply: r.zoneReply, fields: fields[*zone]{"networktype": (*zone).networkType},
	}.answer(r)
}

// createZone makes a zone without hosts, in which nothing can run.
func createZone(r *request) (body, error) {
	networkType := oneOf(r.text("networktype"), "Basic", "Advanced")
	if networkType == "" {
		return nil, invalid("Invalid zone type; only Advanced and Basic values are supported")
	}
	if ownedBy(r.zones, nil, r.text("name")) != nil {
		return nil, invalid("A zone with that name already exists. Please specify a unique zone name.")
	}
	z := &zone{record: record{name: r.text("name")}, basic: networkType == "Basic"}
	z.securityGroups = z.basic || r.flag("securitygroupenabled")
	if r.has("guestcidraddress") {
		cidr, err := netip.ParsePrefix(r.text("guestcidraddress"))
		if err != nil || !cidr.Addr().Is4() {
			return nil, invalid("Please enter a valid guest cidr")
		}
		z.guestCIDR = cidr.Masked()
	}
	r.addZone(z)
	z.dns1, z.internalDNS1 = r.text("dns1"), r.text("internaldns1")
	return wrap("zone", r.zoneReply(z))
}

func deleteZone(r *request) (body, error) {
	z := arg[*zone](r, "id")
	if first(r.hosts, func(host *place) bool { return host.zone == z }) != nil {
		return nil, uncaught("The zone cannot be deleted because there are servers in this zone.")
	}
	remove(r.cloud, &r.zones, z)
	return success()
}

type osTypeReply struct {
	identityReply
	Description string `json:"description"`
	UserDefined bool   `json:"isuserdefined"`
}

func listOSTypes(r *request) (body, error) {
	return listing[*record, osTypeReply]{
		key: "ostype", rows: r.osTypes,
		keep:  func(os *record) bool { return containsFold(os.name, r.text("description")) },
		reply: func(os *record) osTypeReply { return osTypeReply{identityReply: os.identity(), Description: os.name} },
	}.answer(r)
}

type placeReply struct {
	identityReply
	zoneFields
	PodID       string `json:"podid,omitempty"`
	PodName     string `json:"podname,omitempty"`
	ClusterID   string `json:"clusterid,omitempty"`
	ClusterName string `json:"clustername,omitempty"`
	Type        string `json:"type,omitempty"`
	State       string `json:"state,omitempty"`
	Hypervisor  string `json:"hypervisor,omitempty"`
}

func (p *place) reply() placeReply {
	reply := placeReply{identityReply: p.identity(), zoneFields: p.zone.fields()}
	if p.pod != nil {
		reply.PodID, reply.PodName = p.pod.id, p.pod.name
	}
	if p.cluster != nil {
		reply.ClusterID, reply.ClusterName = p.cluster.id, p.cluster.name
		reply.Type, reply.State, reply.Hypervisor = "Routing", "Up", Hypervisor
	}
	return reply
}

func listPlaces(r *request, key string, places []*place) (body, error) {
	return listing[*place, placeReply]{key: key, rows: places, reply: (*place).reply, fields: fields[*place]{
		"podid":     func(p *place) string { return idOf(p.pod) },
		"clusterid": func(p *place) string { return idOf(p.cluster) },
		"type":      func(p *place) string { return p.reply().Type },
		"state":     func(p *place) string { return p.reply().State },
	}}.answer(r)
}

// pickHost returns a host of a zone that fits the request's hostid, clusterid and podid, or nil.
func (r *request) pickHost(in *zone, preferred *place) *place {
	fits := func(host *place) bool {
		for name, id := range map[string]string{"hostid": host.id, "clusterid": host.cluster.id, "podid": host.pod.id} {
			if r.has(name) && r.text(name) != id {
				return false
			}
		}
		return host.zone == in
	}
	if preferred != nil && fits(preferred) {
		return preferred
	}
	return first(r.hosts, fits)
}
