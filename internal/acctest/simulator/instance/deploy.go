package instance

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/google/uuid"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
	"terraform-provider-cloudstack/internal/acctest/simulator/compute"
	"terraform-provider-cloudstack/internal/acctest/simulator/image"
	"terraform-provider-cloudstack/internal/acctest/simulator/network"
	"terraform-provider-cloudstack/internal/acctest/simulator/offering"
)

var hostNameSyntax = regexp.MustCompile(`^[a-zA-Z]([a-zA-Z0-9-]{0,61}[a-zA-Z0-9])?$`)

// deployParams are those of every command that makes an instance.
const deployParams = cloud.OwnerParams + leaseParams + `zoneid:zone! name displayname group
	customid hypervisor keyboard startvm:bool displayvm:bool@4.2 details:map@4.3 password@4.19.0.0 keypair keypairs:list@4.17
	dynamicscalingenabled:bool@4.16 boottype@4.14.0.0 bootmode@4.14.0.0 bootintosetup:bool@4.15.0.0 copyimagetags:bool@4.13
	hostid:host deploymentplanner@4.4 extraconfig@4.12#5120 properties:map@4.15
	networkids:[]network ipaddress ip6address macaddress iptonetworklist:map nicnetworklist:map@4.15
	rootdisksize:int@4.4 overridediskofferingid:diskoffering@4.17 diskofferingid:diskoffering size:int datadisksdetails:map@4.21.0
	affinitygroupids:[]affinitygroup affinitygroupnames:list securitygroupids:[]securitygroup securitygroupnames:list
	userdata#1048576 userdataid:userdata@4.18 userdatadetails:map@4.18 `

func deployPart() cloud.Part {
	return cloud.Part{Commands: []cloud.Command{{
		Name: "deployVirtualMachine", Class: "vm.DeployVMCmd", Power: true,
		Begin: func(r *cloud.Request) (cloud.Work, error) { return (&deployment{Request: r}).begin() },
		Params: deployParams + `serviceofferingid:offering! templateid:template!<4.21 volumeid:volume@4.21 snapshotid:snapshot@4.21
			clusterid:cluster^@4.13 podid:pod^@4.13`,
	}}}
}

// deployment is an instance that has been checked piece by piece but not yet stored.
type deployment struct {
	*cloud.Request
	vm    *VM
	cards []*NIC
	disks []*Volume
	// A backup brings these two.
	saved    *savedVM
	offering *offering.Service
}

func (d *deployment) begin() (cloud.Work, error) {
	r := d.Request
	for _, step := range []func() error{d.planVM, d.planImage, d.planDetails, d.planGroups, d.planDisks, d.planNICs} {
		if err := step(); err != nil {
			return cloud.Work{}, err
		}
	}
	vm := VMs.Insert(r, d.vm)
	for _, card := range d.cards {
		plugNIC(r.Cloud, card)
	}
	for _, disk := range d.disks {
		addVMDisk(r.Cloud, vm, disk)
	}
	if r.Flag("copyimagetags") {
		vm.Tags = slices.Clone(vm.template.Tags)
	}
	joinDefaultGroup(r.Cloud, vm)
	vm.joinGroup(r)
	if r.FlagOr("startvm", true) {
		vm.State = Starting
	}
	return cloud.Work{Created: vm, Finish: d.finish, Abandon: func() { failDeploy(r.Cloud, vm) }}, nil
}

func (d *deployment) finish() (cloud.Body, error) {
	vm := d.vm
	if vm.State != Starting {
		return Result(d.Request, vm)
	}
	result, err := boot(d.Request, vm)
	if err != nil {
		failDeploy(d.Cloud, vm)
	}
	return result, err
}

func failDeploy(c *cloud.Cloud, vm *VM) {
	if vm.Removed {
		return
	}
	vm.State = Failed
	for _, v := range vm.Volumes {
		DeleteVolume(c, v)
	}
}

func checkHostName(name string) error {
	if !hostNameSyntax.MatchString(name) {
		return cloud.Invalid("Invalid name. Vm name can contain ASCII letters 'a' through 'z', the digits '0' through '9', and the hyphen ('-')," +
			" must be between 1 and 63 characters long, and can't start or end with \"-\" and can't start with digit")
	}
	return nil
}

func (d *deployment) planVM() error {
	owner, ownerErr := d.Owner()
	id, idErr := d.CustomID()
	if err := cmp.Or(ownerErr, idErr); err != nil {
		return err
	}
	id = cmp.Or(id, uuid.NewString())
	o := cmp.Or(cloud.Arg[*offering.Service](d.Request, "serviceofferingid"), d.offering)
	d.vm = &VM{
		Record: cloud.Record{
			ID: id, Name: cmp.Or(d.Text("name"), "QA-"+id), DisplayText: d.Text("displayname"), Owner: owner, Zone: cloud.Arg[*cloud.Zone](d.Request, "zoneid"),
		},
		State: Stopped, Offering: o, ha: o.HA, creator: d.Caller.User,
		hidden: d.Caller.Admin && !d.FlagOr("displayvm", true),
	}
	if d.Has("hostid") && !d.Caller.Admin {
		return cloud.Denied("Parameter hostid can only be specified by a Root Admin, permission denied")
	}
	return cmp.Or(checkHostName(d.vm.Name), d.vm.CheckOffered(&o.Record), startLease(d.Request, d.vm))
}

// checkTemplate refuses a template that the instance cannot boot from.
func (vm *VM) checkTemplate(t *image.Template) error {
	switch {
	case t == nil:
		return cloud.Invalid("Please provide a template ID, volume ID or snapshot ID")
	case !slices.Contains(t.Zones, vm.Zone):
		return cloud.Invalid("The template %d is not available for use in zone %d", t.Number, vm.Zone.Number)
	case !t.Ready():
		return cloud.Invalid("Template %d has not been completely downloaded to zone %d", t.Number, vm.Zone.Number)
	case !vm.Owner.MayUse(&t.Record):
		return vm.Owner.ErrDenied(&t.Record)
	}
	return nil
}

func (d *deployment) planImage() error {
	vm := d.vm
	t, err := d.chosenTemplate()
	if err != nil {
		return err
	}
	vm.Hypervisor = cmp.Or(t.Hypervisor, cloud.OneOf(d.Text("hypervisor"), d.Hypervisor), d.Text("hypervisor"))
	switch {
	case t.IsISO() && !t.Bootable:
		return cloud.Invalid("Installing from ISO requires an ISO that is bootable: %d", t.Number)
	case t.IsISO() && !d.Has("diskofferingid"):
		return cloud.Invalid("Installing from ISO requires a disk offering to be specified for the root disk.")
	case vm.Hypervisor == "":
		return cloud.Invalid("hypervisor parameter is needed to deploy VM or the hypervisor parameter value passed is invalid")
	case d.Has("hypervisor") && !strings.EqualFold(d.Text("hypervisor"), vm.Hypervisor):
		return cloud.Invalid("Hypervisor passed to the deployVm call, is different from the hypervisor type of the template")
	}
	if t.IsISO() {
		vm.iso = t
	}
	vm.template, vm.osType, vm.passwordDue = t, t.OSType, t.PasswordEnabled
	vm.scalable = d.FlagOr("dynamicscalingenabled", true) && t.Scalable && !vm.Offering.Static && d.SettingOn(cloud.SettingDynamicScaling)
	vm.userData, err = RequestedUserData(d.Request, t)
	return err
}

func (d *deployment) planDetails() (err error) {
	vm := d.vm
	vm.details = maps.Clone(vm.template.Details)
	maps.Copy(vm.details, d.Merged("details"))
	for name, key := range map[string]string{"keyboard": "keyboard", "rootdisksize": detailRootSize} {
		if d.Has(name) {
			vm.details[key] = d.Text(name)
		}
	}
	if vm.Size, err = vm.Offering.SizeWith(d.Merged("details")); err != nil {
		return err
	}
	vm.recordSize()
	return cmp.Or(d.planFirmware(), installKeys(d.Request, vm, vm.Owner))
}

func (d *deployment) planFirmware() error {
	if !d.Has("boottype") {
		return nil
	}
	firmware, mode := cloud.OneOf(d.Text("boottype"), "BIOS", "UEFI"), cloud.OneOf(d.Text("bootmode"), "LEGACY", "SECURE")
	switch {
	case firmware == "":
		return cloud.Invalid("Invalid bootType %s Specified for vm %s Valid values are: [UEFI, BIOS]", d.Text("boottype"), d.Text("name"))
	case mode == "" && d.Has("bootmode"):
		return cloud.Invalid("Invalid bootmode: %s specified for VM: %s. Valid values are: [LEGACY, SECURE]", d.Text("bootmode"), d.Text("name"))
	case mode == "" && firmware == "UEFI":
		return cloud.Invalid("bootmode must be specified for the VM with boot type: UEFI. Valid values are: [LEGACY, SECURE]")
	case mode == "":
		return cloud.Uncaught("java.lang.NullPointerException")
	}
	d.vm.details[firmware] = mode
	return nil
}

func (d *deployment) planGroups() (err error) {
	vm := d.vm
	if vm.affinityGroups, err = compute.ChosenGroups(d.Request, compute.AffinityGroups, "affinitygroup", vm.Owner); err != nil {
		return err
	}
	vm.securityGroups, err = compute.ChosenGroups(d.Request, compute.SecurityGroups, "securitygroup", vm.Owner)
	if len(vm.securityGroups) > 0 && !vm.Zone.SecurityGroups {
		return cloud.Invalid("Can't create vm with security groups; security group feature is not enabled per zone")
	}
	return err
}

func (d *deployment) planDisks() error {
	vm := d.vm
	rootOffering, rootSize := "overridediskofferingid", vm.details[detailRootSize]
	if vm.template.IsISO() {
		rootOffering, rootSize = "diskofferingid", d.Text("size")
	}
	root, err := vm.planRootDisk(vm.template, cloud.Arg[*offering.Disk](d.Request, rootOffering), rootSize)
	if err != nil {
		return err
	}
	d.disks = append([]*Volume{d.originalRoot(root)}, d.restoredDisks()...)
	entries := d.Entries("datadisksdetails")
	if d.Has("diskofferingid") && !vm.template.IsISO() {
		if len(entries) > 0 {
			return cloud.Invalid("Cannot specify both disk offering id and data disk offering details")
		}
		entries = []map[string]string{{
			"diskofferingid": d.Text("diskofferingid"), "size": d.Text("size"), "deviceid": "1",
			"miniops": vm.details["minIopsDo"], "maxiops": vm.details["maxIopsDo"],
		}}
	}
	for _, entry := range entries {
		if err := d.planDataDisk(entry); err != nil {
			return err
		}
	}
	return nil
}

func (d *deployment) planDataDisk(entry map[string]string) error {
	o, ok := cloud.Lookup[*offering.Disk](d.Cloud, entry["diskofferingid"])
	if !ok {
		return cloud.Invalid("Unable to find disk offering %s: diskofferingid is required for each data disk", entry["diskofferingid"])
	}
	if entry["deviceid"] == "" {
		return cloud.Invalid("deviceid is required for each data disk")
	}
	disk := &Volume{Offering: o, GiB: cmp.Or(o.GiB, cloud.Atoi(entry["size"]))}
	if disk.GiB == 0 {
		return cloud.Invalid("This disk offering requires a custom size specified")
	}
	var err error
	if disk.Device, err = PickDevice(d.disks, new(cloud.Atoi(entry["deviceid"])), d.vm); err != nil {
		return err
	}
	d.disks = append(d.disks, disk)
	return cmp.Or(CheckDiskSize(d.Cloud, o, disk.GiB), disk.SetIOPS(o, cloud.Atoi(entry["miniops"]), cloud.Atoi(entry["maxiops"])))
}

func (d *deployment) planNICs() error {
	vm := d.vm
	wishes, err := d.nicWishes()
	if err != nil {
		return err
	}
	for _, wish := range wishes {
		card, err := vm.planNIC(wish)
		if err != nil {
			return err
		}
		d.cards = append(d.cards, card)
	}
	needsMetadata := vm.userData.Content != "" || vm.details[detailPublicKey] != "" || vm.template.PasswordEnabled
	if n := wishes[0].network; needsMetadata && !n.Offering.Provides(offering.ServiceUserData) {
		return cloud.Invalid("Unable to deploy VM as UserData, an SSH key pair or a password is provided while deploying the VM,"+
			" but there is no support for UserData service in the default network %d", n.Number)
	}
	return nil
}

func (d *deployment) nicWishes() ([]nicWish, error) {
	plain := d.Text("networkids") != "" || d.HasAny("ipaddress", "ip6address")
	if plain && d.Has("iptonetworklist") {
		return nil, cloud.Invalid("ipToNetworkMap can't be specified along with networkIds or ipAddress")
	}
	if d.Has("nicnetworklist") && (plain || d.Has("iptonetworklist")) {
		return nil, cloud.Invalid("nicnetworklist can't be specified along with networkids, ipaddress, ip6address, iptonetworklist")
	}
	wishes := cloud.Each(cloud.Args[*network.Network](d.Request, "networkids"), func(n *network.Network) nicWish { return nicWish{network: n} })
	for _, entry := range d.Entries("iptonetworklist") {
		n, ok := cloud.Lookup[*network.Network](d.Cloud, entry["networkid"])
		if !ok {
			return nil, cloud.Invalid("Unable to translate and find entity with networkId: %s", entry["networkid"])
		}
		wishes = append(wishes, nicWish{n, entry["ip"], entry["ipv6"], entry["mac"]})
	}
	if len(wishes) > 0 && d.vm.Zone.Basic {
		return nil, cloud.Invalid("Can't specify network Ids in Basic zone")
	}
	if len(wishes) == 0 && d.saved != nil {
		wishes = cloud.Each(d.saved.networks, func(n *network.Network) nicWish { return nicWish{network: n} })
	}
	if len(wishes) == 0 {
		n, err := d.defaultNetwork()
		if err != nil {
			return nil, err
		}
		wishes = []nicWish{{network: n}}
	}
	if !d.Has("iptonetworklist") {
		wishes[0].ip, wishes[0].ip6, wishes[0].mac = d.Text("ipaddress"), d.Text("ip6address"), d.Text("macaddress")
	}
	return wishes, nil
}

// defaultNetwork is the zone's shared network, or the owner's one isolated network, made if need be.
func (d *deployment) defaultNetwork() (*network.Network, error) {
	vm := d.vm
	if vm.Zone.SecurityGroups {
		if n := network.Networks.First(d, func(n *network.Network) bool {
			return n.Zone == vm.Zone && n.Offering.Provides(offering.ServiceSecurityGroup)
		}); n != nil {
			return n, nil
		}
		return nil, cloud.Invalid("No network with security enabled is found in zone id=%s", vm.Zone.ID)
	}
	candidates := network.IsolatedNetworks(d.Cloud, vm.Owner, vm.Zone)
	if len(candidates) > 1 {
		return nil, cloud.Invalid("More than 1 default Isolated networks are found for account %s; please specify networkIds", vm.Owner.Name)
	}
	if len(candidates) == 1 {
		return candidates[0], nil
	}
	return network.AddDefault(d.Cloud, vm.Owner.Name, vm.Owner, vm.Zone)
}
