package simulator

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// sections are the optional parts of a machine's reply.
type sections struct {
	nics, securityGroups, affinityGroups, template, offering, diskOffering, group bool
}

var allSections = sections{true, true, true, true, true, true, true}

func machineListCommands() []command {
	return []command{{
		name: "listVirtualMachines", run: listMachines,
		params: taggedParams + `id:vm ids:[]vm@4.4 name state zoneid:zone networkid:network vpcid:vpc templateid:template hypervisor
			serviceofferingid:offering@4.4 affinitygroupid:affinitygroup securitygroupid:securitygroup@4.15 keypair haenable:bool@4.15
			hostid:host^ clusterid:cluster^@4.16.0 podid:pod^ userdataid:userdata@4.20.1 leased:bool@4.21.0 displayvm:bool^@4.4
			details:list userdata:bool@4.18.0.0 retrieveonlyresourcecount:bool`,
	}}
}

type machineReply struct {
	identityReply
	ownerFields
	zoneFields
	DisplayName         string               `json:"displayname"`
	UserID              string               `json:"userid"`
	Username            string               `json:"username"`
	Created             string               `json:"created"`
	State               string               `json:"state"`
	HAEnable            bool                 `json:"haenable"`
	Group               string               `json:"group,omitempty"`
	HostID              string               `json:"hostid,omitempty"`
	HostName            string               `json:"hostname,omitempty"`
	InstanceName        string               `json:"instancename,omitempty"`
	Hypervisor          string               `json:"hypervisor"`
	Arch                string               `json:"arch,omitempty"`
	TemplateID          string               `json:"templateid,omitempty"`
	TemplateName        string               `json:"templatename,omitempty"`
	TemplateDisplayText string               `json:"templatedisplaytext,omitempty"`
	PasswordEnabled     *bool                `json:"passwordenabled,omitempty"`
	Password            string               `json:"password,omitempty"`
	OfferingID          string               `json:"serviceofferingid,omitempty"`
	OfferingName        string               `json:"serviceofferingname,omitempty"`
	DiskOfferingID      string               `json:"diskofferingid,omitempty"`
	DiskOfferingName    string               `json:"diskofferingname,omitempty"`
	CPUNumber           int                  `json:"cpunumber,omitempty"`
	CPUSpeed            int                  `json:"cpuspeed,omitempty"`
	Memory              int                  `json:"memory,omitempty"`
	GuestOSID           string               `json:"guestosid"`
	OSTypeID            string               `json:"ostypeid"`
	OSDisplayName       string               `json:"osdisplayname"`
	IPAddress           string               `json:"ipaddress,omitempty"`
	PublicIPID          string               `json:"publicipid,omitempty"`
	PublicIP            string               `json:"publicip,omitempty"`
	KeyPairs            string               `json:"keypairs,omitempty"`
	BootType            string               `json:"boottype,omitempty"`
	BootMode            string               `json:"bootmode,omitempty"`
	Display             bool                 `json:"displayvm"`
	Scalable            bool                 `json:"isdynamicallyscalable"`
	DeleteProtection    *bool                `json:"deleteprotection,omitempty"`
	LeaseDuration       *int                 `json:"leaseduration,omitempty"`
	LeaseExpiryDate     string               `json:"leaseexpirydate,omitempty"`
	LeaseExpiryAction   string               `json:"leaseexpiryaction,omitempty"`
	UserData            string               `json:"userdata,omitempty"`
	UserDataID          string               `json:"userdataid,omitempty"`
	UserDataName        string               `json:"userdataname,omitempty"`
	UserDataDetails     string               `json:"userdatadetails,omitempty"`
	UserDataPolicy      string               `json:"userdatapolicy,omitempty"`
	Details             map[string]string    `json:"details"`
	ReadOnlyDetails     string               `json:"readonlydetails,omitempty"`
	NICs                []nicReply           `json:"nic"`
	SecurityGroups      []securityGroupReply `json:"securitygroup"`
	AffinityGroups      []affinityGroupReply `json:"affinitygroup"`
	Tags                []tagReply           `json:"tags"`
}

func (r *request) machineResult(m *machine) (body, error) { return r.passwordResult(m, "") }

func (r *request) passwordResult(m *machine, password string) (body, error) {
	reply := r.machineReply(m, allSections)
	reply.Password = password
	return wrap("virtualmachine", reply)
}

func (r *request) machineReply(m *machine, show sections) *machineReply {
	reply := &machineReply{
		identityReply: m.identity(), ownerFields: m.owner.fields(), zoneFields: m.zone.fields(), DisplayName: cmp.Or(m.displayText, m.name),
		UserID: m.creator.id, Username: m.creator.name, Created: stamp(m.created), State: m.state, HAEnable: m.ha,
		Hypervisor: m.template.hypervisor, GuestOSID: m.osType.id, OSTypeID: m.osType.id, OSDisplayName: m.osType.name,
		KeyPairs: m.details[detailKeyNames], Display: !m.hidden, Scalable: m.scalable, Details: r.visibleDetails(m), Tags: m.tagReplies(),
		NICs: []nicReply{}, SecurityGroups: []securityGroupReply{}, AffinityGroups: []affinityGroupReply{},
	}
	if r.knows("4.20") {
		reply.Arch, reply.DeleteProtection = m.template.arch, &m.protected
	}
	if r.caller.admin {
		reply.InstanceName = m.instanceName()
		if host := m.currentHost(); host != nil {
			reply.HostID, reply.HostName = host.id, host.name
		}
	} else {
		reply.ReadOnlyDetails = strings.Join(readOnlyDetails, ", ")
	}
	if mode, uefi := m.details["UEFI"]; uefi {
		reply.BootType, reply.BootMode = "Uefi", strings.ToLower(mode)
	} else if len(m.details) == 0 {
		reply.BootType, reply.BootMode = "Bios", "legacy"
	}
	if m.lease.action != "" {
		reply.LeaseDuration, reply.LeaseExpiryDate, reply.LeaseExpiryAction = new(m.lease.daysLeft(r.now())), stamp(m.lease.expires), m.lease.action
	}
	if u := m.userData.registered; u != nil {
		reply.UserDataID, reply.UserDataName, reply.UserDataDetails = u.id, u.name, m.userData.details
		if m.template.userData != nil {
			reply.UserDataPolicy = m.template.userDataPolicy
		}
	}
	if len(m.publicAddresses) > 0 {
		reply.PublicIPID, reply.PublicIP = m.publicAddresses[0].id, m.publicAddresses[0].name
	}
	reply.addSections(m, show)
	return reply
}

func (reply *machineReply) addSections(m *machine, show sections) {
	if show.group {
		reply.Group = m.group
	}
	if t := m.template; show.template {
		reply.TemplateID, reply.TemplateName, reply.TemplateDisplayText, reply.PasswordEnabled = t.id, t.name, t.displayText, &t.passwordEnabled
	}
	if show.offering {
		reply.OfferingID, reply.OfferingName = m.offering.id, m.offering.name
		reply.CPUNumber, reply.CPUSpeed, reply.Memory = m.cpus, m.speed, m.memory
	}
	if v := first(m.volumes, func(v *volume) bool { return v.offering != nil }); show.diskOffering && v != nil {
		reply.DiskOfferingID, reply.DiskOfferingName = v.offering.id, v.offering.name
	}
	if show.nics && len(m.nics) > 0 {
		reply.NICs = each(m.nics, (*nic).reply)
		reply.IPAddress = reply.NICs[0].IPAddress
	}
	if show.securityGroups {
		reply.SecurityGroups = each(m.securityGroups, func(g *securityGroup) securityGroupReply { return g.replyWith(nil) })
	}
	if show.affinityGroups {
		reply.AffinityGroups = each(m.affinityGroups, (*affinityGroup).summary)
	}
}

func (m *machine) currentHost() *place {
	if m.state == running || m.state == stopping {
		return m.host
	}
	return nil
}

func (r *request) requestedSections() (sections, error) {
	names := r.list("details")
	known := []string{"all", "group", "nics", "stats", "secgrp", "tmpl", "servoff", "diskoff", "backoff", "iso", "volume", "min", "affgrp"}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return sections{}, invalid("The details parameter contains a non permitted value. The allowed values are %v", known)
		}
	}
	has := func(name string) bool {
		return len(names) == 0 || slices.Contains(names, "all") || slices.Contains(names, name)
	}
	return sections{has("nics"), has("secgrp"), has("affgrp"), has("tmpl"), has("servoff"), has("diskoff"), has("group")}, nil
}

func listMachines(r *request) (body, error) {
	show, err := r.requestedSections()
	if err != nil {
		return nil, err
	}
	withUserData := r.flag("userdata")
	return listing[*machine, *machineReply]{
		key: "virtualmachine", rows: r.machines, scope: byOwner, keep: r.machineVisibility(), fields: r.machineFields(),
		keywords: func(m *machine) []string { return each(m.nics, func(card *nic) string { return addressText(card.ip) }) },
		reply: func(m *machine) *machineReply {
			reply := r.machineReply(m, show)
			if withUserData {
				reply.UserData = m.userData.content
			}
			return reply
		},
	}.answer(r)
}

func (r *request) machineVisibility() func(*machine) bool {
	seesDestroyed, hidden := r.allowed(settingViewDestroyed), !r.flagOr("displayvm", true)
	state := r.text("state")
	present := strings.EqualFold(state, "Present")
	return func(m *machine) bool {
		if m.hidden != hidden || m.state == destroyed && (present || !seesDestroyed) {
			return false
		}
		return state == "" || present || strings.EqualFold(state, m.state)
	}
}

func (r *request) machineFields() fields[*machine] {
	// among matches a parameter against several values of one machine.
	among := func(name string, values func(*machine) []string) func(*machine) string {
		return func(m *machine) string { return oneOf(r.text(name), values(m)...) }
	}
	ofHost := func(id func(*place) string) func(*machine) string {
		return func(m *machine) string {
			if host := m.currentHost(); host != nil {
				return id(host)
			}
			return ""
		}
	}
	return fields[*machine]{
		"templateid":        func(m *machine) string { return m.template.id },
		"serviceofferingid": func(m *machine) string { return m.offering.id },
		"hypervisor":        func(m *machine) string { return m.template.hypervisor },
		"userdataid":        func(m *machine) string { return idOf(m.userData.registered) },
		"haenable":          func(m *machine) string { return strconv.FormatBool(m.ha) },
		"leased":            func(m *machine) string { return strconv.FormatBool(r.flag("leased") && m.lease.action != "") },
		"hostid":            ofHost(idOf[*place]),
		"clusterid":         ofHost(func(host *place) string { return host.cluster.id }),
		"podid":             ofHost(func(host *place) string { return host.pod.id }),
		"keypair":           among("keypair", func(m *machine) []string { return splitList(m.details[detailKeyNames]) }),
		"affinitygroupid":   among("affinitygroupid", func(m *machine) []string { return each(m.affinityGroups, idOf) }),
		"securitygroupid":   among("securitygroupid", func(m *machine) []string { return each(m.securityGroups, idOf) }),
		"networkid": among("networkid", func(m *machine) []string {
			return each(m.nics, func(card *nic) string { return card.network.id })
		}),
		"vpcid": among("vpcid", func(m *machine) []string {
			return each(m.nics, func(card *nic) string { return idOf(card.network.vpc) })
		}),
	}
}
