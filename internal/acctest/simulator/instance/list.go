package instance

import (
	"cmp"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
	"terraform-provider-cloudstack/internal/acctest/simulator/compute"
	"terraform-provider-cloudstack/internal/acctest/simulator/infrastructure"
)

// sections are the optional parts of an instance's reply.
type sections struct {
	nics, securityGroups, affinityGroups, template, offering, diskOffering, group, iso, backup bool
}

var allSections = sections{true, true, true, true, true, true, true, true, true}

func listPart() cloud.Part {
	return cloud.Part{
		Commands: []cloud.Command{{
			Name: "listVirtualMachines", Run: listVMs,
			Params: cloud.TaggedParams + `id:vm ids:[]vm@4.4 name state zoneid:zone networkid:network vpcid:vpc templateid:template hypervisor
			serviceofferingid:offering@4.4 affinitygroupid:affinitygroup securitygroupid:securitygroup@4.15 keypair haenable:bool@4.15
			hostid:host^ clusterid:cluster^@4.16.0 podid:pod^ userdataid:userdata@4.20.1 leased:bool@4.21.0 displayvm:bool^@4.4
			details:list userdata:bool@4.18.0.0 retrieveonlyresourcecount:bool@4.19 autoscalevmgroupid:autoscalegroup@4.18.0`,
		}},
		Replies: cloud.Replies{"listVirtualMachines": reflect.TypeFor[Reply]()},
	}
}

// Reply is an instance as the API shows it.
type Reply struct {
	cloud.IdentityReply
	cloud.OwnerFields
	cloud.ZoneFields
	DisplayName         string                       `json:"displayname"`
	UserID              string                       `json:"userid"`
	Username            string                       `json:"username"`
	Created             string                       `json:"created"`
	State               string                       `json:"state"`
	HAEnable            bool                         `json:"haenable"`
	Group               string                       `json:"group,omitempty"`
	GroupID             string                       `json:"groupid,omitempty"`
	HostID              string                       `json:"hostid,omitempty"`
	HostName            string                       `json:"hostname,omitempty"`
	InstanceName        string                       `json:"instancename,omitempty"`
	Hypervisor          string                       `json:"hypervisor"`
	Arch                string                       `json:"arch,omitempty"`
	TemplateID          string                       `json:"templateid,omitempty"`
	TemplateName        string                       `json:"templatename,omitempty"`
	TemplateDisplayText string                       `json:"templatedisplaytext,omitempty"`
	ISOID               string                       `json:"isoid,omitempty"`
	ISOName             string                       `json:"isoname,omitempty"`
	PasswordEnabled     *bool                        `json:"passwordenabled,omitempty"`
	Password            string                       `json:"password,omitempty"`
	OfferingID          string                       `json:"serviceofferingid,omitempty"`
	OfferingName        string                       `json:"serviceofferingname,omitempty"`
	BackupOfferingID    string                       `json:"backupofferingid,omitempty"`
	BackupOfferingName  string                       `json:"backupofferingname,omitempty"`
	AutoscaleGroupID    string                       `json:"autoscalevmgroupid,omitempty"`
	Type                string                       `json:"vmtype,omitempty"`
	DiskOfferingID      string                       `json:"diskofferingid,omitempty"`
	DiskOfferingName    string                       `json:"diskofferingname,omitempty"`
	CPUNumber           int                          `json:"cpunumber,omitempty"`
	CPUSpeed            int                          `json:"cpuspeed,omitempty"`
	Memory              int                          `json:"memory,omitempty"`
	GuestOSID           string                       `json:"guestosid"`
	OSTypeID            string                       `json:"ostypeid"`
	OSDisplayName       string                       `json:"osdisplayname"`
	IPAddress           string                       `json:"ipaddress,omitempty"`
	PublicIPID          string                       `json:"publicipid,omitempty"`
	PublicIP            string                       `json:"publicip,omitempty"`
	KeyPairs            string                       `json:"keypairs,omitempty"`
	BootType            string                       `json:"boottype,omitempty"`
	BootMode            string                       `json:"bootmode,omitempty"`
	Display             bool                         `json:"displayvm"`
	Scalable            bool                         `json:"isdynamicallyscalable"`
	DeleteProtection    *bool                        `json:"deleteprotection,omitempty"`
	LeaseDuration       *int                         `json:"leaseduration,omitempty"`
	LeaseExpiryDate     string                       `json:"leaseexpirydate,omitempty"`
	LeaseExpiryAction   string                       `json:"leaseexpiryaction,omitempty"`
	UserData            string                       `json:"userdata,omitempty"`
	UserDataID          string                       `json:"userdataid,omitempty"`
	UserDataName        string                       `json:"userdataname,omitempty"`
	UserDataDetails     string                       `json:"userdatadetails,omitempty"`
	UserDataPolicy      string                       `json:"userdatapolicy,omitempty"`
	Details             map[string]string            `json:"details"`
	ReadOnlyDetails     string                       `json:"readonlydetails,omitempty"`
	NICs                []nicReply                   `json:"nic"`
	SecurityGroups      []compute.SecurityGroupReply `json:"securitygroup"`
	AffinityGroups      []compute.AffinityGroupReply `json:"affinitygroup"`
	Tags                []cloud.TagReply             `json:"tags"`
}

// Describe describes an instance with all its sections.
func Describe(r *cloud.Request, vm *VM) *Reply { return describeSections(r, vm, allSections) }

func Result(r *cloud.Request, vm *VM) (cloud.Body, error) { return passwordResult(r, vm, "") }

// restricted is for the commands that answer a root administrator as they do a user.
func (reply *Reply) restricted() *Reply {
	reply.InstanceName, reply.Arch = "", ""
	return reply
}

func passwordResult(r *cloud.Request, vm *VM, password string) (cloud.Body, error) {
	reply := describeSections(r, vm, allSections)
	reply.Password = password
	return cloud.Wrap("virtualmachine", reply)
}

func describeSections(r *cloud.Request, vm *VM, show sections) *Reply {
	reply := &Reply{
		IdentityReply: vm.Identity(), OwnerFields: vm.Owner.Fields(), ZoneFields: vm.Zone.Fields(), DisplayName: cmp.Or(vm.DisplayText, vm.Name),
		UserID: vm.creator.ID, Username: vm.creator.Name, Created: cloud.Stamp(vm.Created), State: vm.State, HAEnable: vm.ha,
		Hypervisor: vm.Hypervisor, GuestOSID: vm.osType.ID, OSTypeID: vm.osType.ID, OSDisplayName: vm.osType.Name,
		KeyPairs: vm.details[detailKeyNames], Display: !vm.hidden, Scalable: vm.scalable, Details: visibleDetails(r, vm), Tags: vm.TagReplies(),
		NICs: []nicReply{}, SecurityGroups: []compute.SecurityGroupReply{}, AffinityGroups: []compute.AffinityGroupReply{},
	}
	reply.DeleteProtection = cloud.Newer(r.Cloud, "4.20", &vm.protected)
	if r.Caller.Admin {
		reply.InstanceName, reply.Arch = vm.InstanceName(), cloud.Newer(r.Cloud, "4.20.1", vm.template.Arch)
		if host := vm.currentHost(); host != nil {
			reply.HostID, reply.HostName = host.ID, host.Name
		}
	} else {
		reply.ReadOnlyDetails = r.Setting(settingReadOnlyDetails)
	}
	if mode, uefi := vm.details["UEFI"]; uefi {
		reply.BootType, reply.BootMode = "Uefi", strings.ToLower(mode)
	} else if len(vm.details) == 0 {
		reply.BootType, reply.BootMode = "Bios", "legacy"
	}
	if vm.lease.action != "" {
		reply.LeaseDuration, reply.LeaseExpiryDate, reply.LeaseExpiryAction = new(vm.lease.daysLeft(r.Now())), cloud.Stamp(vm.lease.expires), vm.lease.action
	}
	if u := vm.userData.Registered; u != nil {
		reply.UserDataID, reply.UserDataName, reply.UserDataDetails = u.ID, u.Name, vm.userData.Details
		if vm.template.UserData != nil {
			reply.UserDataPolicy = vm.template.UserDataPolicy
		}
	}
	if len(vm.PublicAddresses) > 0 {
		reply.PublicIPID, reply.PublicIP = vm.PublicAddresses[0].ID, vm.PublicAddresses[0].Name
	}
	reply.AutoscaleGroupID, reply.Type = cloud.IDOf(vm.ScaledBy), cloud.Newer(r.Cloud, "4.20", vm.Type)
	reply.addSections(vm, show)
	reply.IPAddress = cloud.Newer(r.Cloud, "4.20", reply.IPAddress)
	return reply
}

func (reply *Reply) addSections(vm *VM, show sections) {
	if g := vm.group; show.group && g != nil && !g.Removed {
		reply.Group, reply.GroupID = g.Name, g.ID
	}
	if t := vm.template; show.template {
		reply.TemplateID, reply.TemplateName, reply.TemplateDisplayText, reply.PasswordEnabled = t.ID, t.Name, t.DisplayText, &t.PasswordEnabled
	}
	if show.iso && vm.iso != nil {
		reply.ISOID, reply.ISOName = vm.iso.ID, vm.iso.Name
	}
	if o := vm.BackupOffering; show.backup && o != nil {
		reply.BackupOfferingID, reply.BackupOfferingName = o.ID, o.Name
	}
	if show.offering {
		reply.OfferingID, reply.OfferingName = vm.Offering.ID, vm.Offering.Name
		reply.CPUNumber, reply.CPUSpeed, reply.Memory = vm.CPUs, vm.Speed, vm.Memory
	}
	if v := cloud.First(vm.Volumes, func(v *Volume) bool { return v.Offering != nil }); show.diskOffering && v != nil {
		reply.DiskOfferingID, reply.DiskOfferingName = v.Offering.ID, v.Offering.Name
	}
	if show.nics && len(vm.nics) > 0 {
		reply.NICs = cloud.Each(vm.nics, (*NIC).reply)
		reply.IPAddress = reply.NICs[0].IPAddress
		// The server fills this in for the first NIC only.
		for i := range reply.NICs[1:] {
			reply.NICs[i+1].VPCID = ""
		}
	}
	if show.securityGroups {
		reply.SecurityGroups = cloud.Each(vm.securityGroups, (*compute.SecurityGroup).Summary)
	}
	if show.affinityGroups {
		reply.AffinityGroups = cloud.Each(vm.affinityGroups, (*compute.AffinityGroup).Summary)
	}
}

func (vm *VM) currentHost() *infrastructure.Host {
	if vm.State == Running || vm.State == Stopping {
		return vm.Host
	}
	return nil
}

func requestedSections(r *cloud.Request) (sections, error) {
	names := r.List("details")
	known := []string{"all", "group", "nics", "stats", "secgrp", "tmpl", "servoff", "diskoff", "backoff", "iso", "volume", "min", "affgrp"}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return sections{}, cloud.Invalid("The details parameter contains a non permitted value. The allowed values are %v", known)
		}
	}
	has := func(name string) bool {
		return len(names) == 0 || slices.Contains(names, "all") || slices.Contains(names, name)
	}
	return sections{has("nics"), has("secgrp"), has("affgrp"), has("tmpl"), has("servoff"), has("diskoff"), has("group"), has("iso"), has("backoff")}, nil
}

func listVMs(r *cloud.Request) (cloud.Body, error) {
	show, err := requestedSections(r)
	if err != nil {
		return nil, err
	}
	withUserData := r.Flag("userdata")
	return cloud.Listing[*VM, *Reply]{
		Key: "virtualmachine", Rows: VMs.All(r), Scope: cloud.ByOwner, Keep: vmVisibility(r), Fields: vmFields(r),
		Keywords: func(vm *VM) []string {
			return cloud.Each(vm.nics, func(card *NIC) string { return cloud.AddressText(card.IP) })
		},
		Reply: func(vm *VM) *Reply {
			reply := describeSections(r, vm, show)
			if withUserData {
				reply.UserData = vm.userData.Content
			}
			return reply
		},
	}.Answer(r)
}

func vmVisibility(r *cloud.Request) func(*VM) bool {
	seesDestroyed, hidden := r.Allowed(cloud.SettingViewDestroyed), !r.FlagOr("displayvm", true)
	state := r.Text("state")
	present := strings.EqualFold(state, "Present")
	return func(vm *VM) bool {
		if vm.hidden != hidden || vm.State == Destroyed && (present || !seesDestroyed) {
			return false
		}
		return state == "" || present || strings.EqualFold(state, vm.State)
	}
}

func vmFields(r *cloud.Request) cloud.Fields[*VM] {
	// among matches a parameter against several values of one instance.
	among := func(name string, values func(*VM) []string) func(*VM) string {
		return func(vm *VM) string { return cloud.OneOf(r.Text(name), values(vm)...) }
	}
	ofHost := func(id func(*infrastructure.Host) string) func(*VM) string {
		return func(vm *VM) string {
			if host := vm.currentHost(); host != nil {
				return id(host)
			}
			return ""
		}
	}
	return cloud.Fields[*VM]{
		"templateid":        func(vm *VM) string { return vm.template.ID },
		"serviceofferingid": func(vm *VM) string { return vm.Offering.ID },
		"hypervisor":        func(vm *VM) string { return vm.Hypervisor },
		"userdataid":        func(vm *VM) string { return cloud.IDOf(vm.userData.Registered) },
		"haenable":          func(vm *VM) string { return strconv.FormatBool(vm.ha) },
		"leased":            func(vm *VM) string { return strconv.FormatBool(r.Flag("leased") && vm.lease.action != "") },
		"hostid":            ofHost(cloud.IDOf[*infrastructure.Host]),
		"clusterid":         ofHost(func(host *infrastructure.Host) string { return host.Cluster.ID }),
		"podid":             ofHost(func(host *infrastructure.Host) string { return host.Pod.ID }),
		"keypair":           among("keypair", func(vm *VM) []string { return cloud.SplitList(vm.details[detailKeyNames]) }),
		"affinitygroupid":   among("affinitygroupid", func(vm *VM) []string { return cloud.Each(vm.affinityGroups, cloud.IDOf) }),
		"securitygroupid":   among("securitygroupid", func(vm *VM) []string { return cloud.Each(vm.securityGroups, cloud.IDOf) }),
		"networkid": among("networkid", func(vm *VM) []string {
			return cloud.Each(vm.nics, func(card *NIC) string { return card.network.ID })
		}),
		"autoscalevmgroupid": func(vm *VM) string { return cloud.IDOf(vm.ScaledBy) },
		"vpcid": among("vpcid", func(vm *VM) []string {
			return cloud.Each(vm.nics, func(card *NIC) string { return cloud.IDOf(card.network.VPC) })
		}),
	}
}
