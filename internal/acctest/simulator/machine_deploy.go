package simulator

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/google/uuid"
)

// States of a machine.
const (
	running   = "Running"
	stopped   = "Stopped"
	starting  = "Starting"
	stopping  = "Stopping"
	destroyed = "Destroyed"
	expunging = "Expunging"
	failed    = "Error"
)

var hostNameSyntax = regexp.MustCompile(`^[a-zA-Z]([a-zA-Z0-9-]{0,61}[a-zA-Z0-9])?$`)

type machine struct {
	record
	size
	state    string
	offering *offering
	template *template
	osType   *record
	host     *place // the last one, while stopped
	creator  *user
	group    string
	details  map[string]string
	userData machineUserData
	lease    lease

	ha, scalable, protected bool
	hidden                  bool
	passwordDue             bool   // the next start sets a password
	password                string // the one to set, if the caller chose it

	nics            []*nic    // by device
	volumes         []*volume // attached ones
	affinityGroups  []*affinityGroup
	securityGroups  []*securityGroup
	schedules       []*schedule
	publicAddresses []*address // by static NAT
}

func (m *machine) queueID() string { return m.id }

func (m *machine) instanceName() string { return fmt.Sprintf("i-%d-%d-QA", m.owner.number, m.number) }

// checkSettled refuses a machine that is neither running nor stopped.
func (m *machine) checkSettled() error {
	if m.state != running && m.state != stopped {
		return invalid("Vm with id %s is not in the right state: it is %s, and must be Running or Stopped", m.id, m.state)
	}
	return nil
}

func deployCommands() []command {
	return []command{{
		name: "deployVirtualMachine", class: "vm.DeployVMCmd", power: true, begin: deployMachine,
		params: ownerParams + leaseParams + `serviceofferingid:offering! zoneid:zone! templateid:template name displayname group
			customid hypervisor keyboard startvm:bool displayvm:bool@4.2 details:map@4.3 password@4.19.0.0 keypair keypairs:list@4.17
			dynamicscalingenabled:bool@4.16 boottype@4.14.0.0 bootmode@4.14.0.0 bootintosetup:bool@4.15.0.0 copyimagetags:bool@4.13
			hostid:host clusterid:cluster^@4.13 podid:pod^@4.13 deploymentplanner@4.4 extraconfig@4.12#5120 properties:map@4.15
			networkids:[]network ipaddress ip6address macaddress iptonetworklist:map nicnetworklist:map@4.15
			rootdisksize:int@4.4 overridediskofferingid:diskoffering@4.17 diskofferingid:diskoffering size:int datadisksdetails:map@4.21.0
			affinitygroupids:[]affinitygroup affinitygroupnames:list securitygroupids:[]securitygroup securitygroupnames:list
			userdata#1048576 userdataid:userdata@4.18 userdatadetails:map@4.18`,
	}}
}

// deployment is a machine that has been checked piece by piece but not yet stored.
type deployment struct {
	*request
	machine *machine
	cards   []*nic
	disks   []*volume
}

func deployMachine(r *request) (work, error) {
	d := &deployment{request: r}
	for _, step := range []func() error{d.planMachine, d.planImage, d.planDetails, d.planGroups, d.planDisks, d.planNICs} {
		if err := step(); err != nil {
			return work{}, err
		}
	}
	m := insert(r.cloud, &r.machines, "vm", d.machine)
	for _, card := range d.cards {
		r.plugNIC(card)
	}
	for _, disk := range d.disks {
		r.addMachineDisk(m, disk)
	}
	if r.flag("copyimagetags") {
		m.tags = slices.Clone(m.template.tags)
	}
	r.joinDefaultGroup(m)
	if r.flagOr("startvm", true) {
		m.state = starting
	}
	return work{created: m, finish: d.finish, abandon: func() { r.failDeploy(m) }}, nil
}

func (d *deployment) finish() (body, error) {
	m := d.machine
	if m.state != starting {
		return d.machineResult(m)
	}
	result, err := d.boot(m)
	if err != nil {
		d.failDeploy(m)
	}
	return result, err
}

func (c *cloud) failDeploy(m *machine) {
	if m.removed {
		return
	}
	m.state = failed
	for _, v := range m.volumes {
		c.deleteVolume(v)
	}
}

func checkHostName(name string) error {
	if !hostNameSyntax.MatchString(name) {
		return invalid("Invalid name. Vm name can contain ASCII letters 'a' through 'z', the digits '0' through '9', and the hyphen ('-'), must be between 1 and 63 characters long, and can't start or end with \"-\" and can't start with digit")
	}
	return nil
}

func (d *deployment) planMachine() error {
	owner, ownerErr := d.owner()
	id, idErr := d.customID()
	if err := cmp.Or(ownerErr, idErr); err != nil {
		return err
	}
	id = cmp.Or(id, uuid.NewString())
	o := arg[*offering](d.request, "serviceofferingid")
	d.machine = &machine{
		record: record{
			id: id, name: cmp.Or(d.text("name"), "QA-"+id), displayText: d.text("displayname"), owner: owner, zone: arg[*zone](d.request, "zoneid"),
		},
		state: stopped, offering: o, ha: o.ha, creator: d.caller.user, group: d.text("group"), password: d.text("password"),
		hidden: d.caller.admin && !d.flagOr("displayvm", true),
	}
	if d.has("hostid") && !d.caller.admin {
		return denied("Parameter hostid can only be specified by a Root Admin, permission denied")
	}
	return cmp.Or(checkHostName(d.machine.name), d.machine.checkOffered(&o.record), d.startLease(d.machine))
}

// checkOffered refuses an offering that is tied to another zone.
func (r *record) checkOffered(o *record) error {
	if !o.offeredIn(r.zone.id) {
		return denied("There's no way to confirm that the account has access to %s in zone %s", o.name, r.zone.name)
	}
	return nil
}

// checkTemplate refuses a template that the machine cannot boot from.
func (m *machine) checkTemplate(t *template) error {
	switch {
	case t == nil:
		return invalid("Please provide a template ID, volume ID or snapshot ID")
	case !slices.Contains(t.zones, m.zone):
		return invalid("The template %d is not available for use in zone %d", t.number, m.zone.number)
	case !t.ready():
		return invalid("Template %d has not been completely downloaded to zone %d", t.number, m.zone.number)
	case !m.owner.mayUse(&t.record):
		return m.owner.errDenied(&t.record)
	}
	return nil
}

func (d *deployment) planImage() (err error) {
	m, t := d.machine, arg[*template](d.request, "templateid")
	if err := m.checkTemplate(t); err != nil {
		return err
	}
	if d.has("hypervisor") && !strings.EqualFold(d.text("hypervisor"), t.hypervisor) {
		return invalid("Hypervisor passed to the deployVm call, is different from the hypervisor type of the template")
	}
	m.template, m.osType, m.passwordDue = t, t.osType, t.passwordEnabled
	m.scalable = d.flagOr("dynamicscalingenabled", true) && t.scalable && !m.offering.static && d.settingOn(settingDynamicScaling)
	m.userData, err = d.requestedUserData(t)
	return err
}

func (d *deployment) planDetails() (err error) {
	m := d.machine
	m.details = maps.Clone(m.template.details)
	maps.Copy(m.details, d.merged("details"))
	for name, key := range map[string]string{"keyboard": "keyboard", "rootdisksize": detailRootSize} {
		if d.has(name) {
			m.details[key] = d.text(name)
		}
	}
	if m.size, err = m.offering.sizeWith(d.merged("details")); err != nil {
		return err
	}
	m.recordSize()
	return cmp.Or(d.planFirmware(), d.installKeys(m, m.owner))
}

func (d *deployment) planFirmware() error {
	if !d.has("boottype") {
		return nil
	}
	firmware, mode := oneOf(d.text("boottype"), "BIOS", "UEFI"), oneOf(d.text("bootmode"), "LEGACY", "SECURE")
	switch {
	case firmware == "":
		return invalid("Invalid bootType %s Specified for vm %s Valid values are: [UEFI, BIOS]", d.text("boottype"), d.text("name"))
	case mode == "" && d.has("bootmode"):
		return invalid("Invalid bootmode: %s specified for VM: %s. Valid values are: [LEGACY, SECURE]", d.text("bootmode"), d.text("name"))
	case mode == "" && firmware == "UEFI":
		return invalid("bootmode must be specified for the VM with boot type: UEFI. Valid values are: [LEGACY, SECURE]")
	case mode == "":
		return uncaught("java.lang.NullPointerException")
	}
	d.machine.details[firmware] = mode
	return nil
}

func (d *deployment) planGroups() (err error) {
	m := d.machine
	if m.affinityGroups, err = chosenGroups(d.request, d.affinityGroups, "affinitygroup", m.owner); err != nil {
		return err
	}
	m.securityGroups, err = chosenGroups(d.request, d.securityGroups, "securitygroup", m.owner)
	if len(m.securityGroups) > 0 && !m.zone.securityGroups {
		return invalid("Can't create vm with security groups; security group feature is not enabled per zone")
	}
	return err
}

func (c *cloud) joinDefaultGroup(m *machine) {
	if len(m.securityGroups) == 0 && m.defaultNIC().network.offering.provides(serviceSecurityGroup) {
		m.securityGroups = []*securityGroup{c.defaultSecurityGroup(m.owner)}
	}
}

func (d *deployment) planDisks() error {
	m := d.machine
	root, err := m.planRootDisk(m.template, arg[*diskOffering](d.request, "overridediskofferingid"), m.details[detailRootSize])
	if err != nil {
		return err
	}
	d.disks = []*volume{root}
	entries := d.entries("datadisksdetails")
	if d.has("diskofferingid") {
		if len(entries) > 0 {
			return invalid("Cannot specify both disk offering id and data disk offering details")
		}
		entries = []map[string]string{{
			"diskofferingid": d.text("diskofferingid"), "size": d.text("size"), "deviceid": "1",
			"miniops": m.details["minIopsDo"], "maxiops": m.details["maxIopsDo"],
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
	o, ok := lookup[*diskOffering](d.cloud, entry["diskofferingid"])
	if !ok {
		return invalid("Unable to find disk offering %s: diskofferingid is required for each data disk", entry["diskofferingid"])
	}
	if entry["deviceid"] == "" {
		return invalid("deviceid is required for each data disk")
	}
	disk := &volume{offering: o, gib: cmp.Or(o.gib, atoi(entry["size"]))}
	if disk.gib == 0 {
		return invalid("This disk offering requires a custom size specified")
	}
	var err error
	if disk.device, err = pickDevice(d.disks, new(atoi(entry["deviceid"])), d.machine); err != nil {
		return err
	}
	d.disks = append(d.disks, disk)
	return cmp.Or(d.checkDiskSize(o, disk.gib), disk.setIOPS(o, atoi(entry["miniops"]), atoi(entry["maxiops"])))
}

func (d *deployment) planNICs() error {
	m := d.machine
	wishes, err := d.nicWishes()
	if err != nil {
		return err
	}
	for _, wish := range wishes {
		card, err := m.planNIC(wish)
		if err != nil {
			return err
		}
		d.cards = append(d.cards, card)
	}
	needsMetadata := m.userData.content != "" || m.details[detailPublicKey] != "" || m.template.passwordEnabled
	if n := wishes[0].network; needsMetadata && !n.offering.provides(serviceUserData) {
		return invalid("Unable to deploy VM as UserData, an SSH key pair or a password is provided while deploying the VM, but there is no support for UserData service in the default network %d", n.number)
	}
	return nil
}

func (d *deployment) nicWishes() ([]nicWish, error) {
	plain := d.text("networkids") != "" || d.hasAny("ipaddress", "ip6address")
	if plain && d.has("iptonetworklist") {
		return nil, invalid("ipToNetworkMap can't be specified along with networkIds or ipAddress")
	}
	if d.has("nicnetworklist") && (plain || d.has("iptonetworklist")) {
		return nil, invalid("nicnetworklist can't be specified along with networkids, ipaddress, ip6address, iptonetworklist")
	}
	wishes := each(args[*network](d.request, "networkids"), func(n *network) nicWish { return nicWish{network: n} })
	for _, entry := range d.entries("iptonetworklist") {
		n, ok := lookup[*network](d.cloud, entry["networkid"])
		if !ok {
			return nil, invalid("Unable to translate and find entity with networkId: %s", entry["networkid"])
		}
		wishes = append(wishes, nicWish{n, entry["ip"], entry["ipv6"], entry["mac"]})
	}
	if len(wishes) > 0 && d.machine.zone.basic {
		return nil, invalid("Can't specify network Ids in Basic zone")
	}
	if len(wishes) == 0 {
		n, err := d.defaultNetwork()
		if err != nil {
			return nil, err
		}
		wishes = []nicWish{{network: n}}
	}
	if !d.has("iptonetworklist") {
		wishes[0].ip, wishes[0].ip6, wishes[0].mac = d.text("ipaddress"), d.text("ip6address"), d.text("macaddress")
	}
	return wishes, nil
}

// defaultNetwork is the zone's shared network, or the owner's one isolated network, made if need be.
func (d *deployment) defaultNetwork() (*network, error) {
	m := d.machine
	if m.zone.securityGroups {
		if n := first(d.networks, func(n *network) bool { return n.zone == m.zone && n.offering.provides(serviceSecurityGroup) }); n != nil {
			return n, nil
		}
		return nil, invalid("No network with security enabled is found in zone id=%s", m.zone.id)
	}
	candidates := d.isolatedNetworks(m.owner, m.zone)
	if len(candidates) > 1 {
		return nil, invalid("More than 1 default Isolated networks are found for account %s; please specify networkIds", m.owner.name)
	}
	if len(candidates) == 1 {
		return candidates[0], nil
	}
	if !m.zone.guestCIDR.IsValid() {
		return nil, invalid("Can't create a network in zone %s, which has no guest CIDR", m.zone.id)
	}
	name := m.owner.name + "-network"
	n := &network{
		record:   record{name: name, displayText: name, owner: m.owner, zone: m.zone},
		offering: first(d.networkOfferings, func(o *networkOffering) bool { return o.required }),
	}
	n.setSubnet(m.zone.guestCIDR, m.zone.guestCIDR.Addr().Next())
	return d.addNetwork(n), nil
}

func (c *cloud) isolatedNetworks(owner *account, in *zone) []*network {
	return where(c.networks, func(n *network) bool {
		return n.owner == owner && n.zone == in && n.vpc == nil && n.offering.provides(serviceSourceNAT)
	})
}
