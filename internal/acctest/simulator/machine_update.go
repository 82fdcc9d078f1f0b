package simulator

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// Keys that the server keeps in a machine's details.
const (
	detailRootSize      = "rootdisksize"
	detailPublicKey     = "SSH.PublicKey"
	detailKeyNames      = "SSH.KeyPairNames"
	detailPassword      = "Encrypted.Password"
	detailCapacityFreed = "Message.ReservedCapacityFreed.Flag"
	detailCPUs          = "cpuNumber"
	detailSpeed         = "cpuSpeed"
	detailMemory        = "memory"
)

var (
	hiddenDetails   = []string{detailRootSize, "cpuOvercommitRatio", "memoryOvercommitRatio", detailCapacityFreed}
	readOnlyDetails = []string{"dataDiskController", "rootDiskController"}
	adminDetails    = slices.Concat(hiddenDetails, readOnlyDetails)
)

func machineUpdateCommands() []command {
	return []command{{
		name: "updateVirtualMachine", run: updateMachine,
		params: leaseParams + `id:vm! name@4.4 displayname group ostypeid:ostype haenable:bool isdynamicallyscalable:bool displayvm:bool^
			deleteprotection:bool@4.20.0 details:map cleanupdetails:bool securitygroupids:[]securitygroup securitygroupnames:list
			userdata@4.16.0#1048576 userdataid:userdata@4.18 userdatadetails:map@4.18`,
	}}
}

func updateMachine(r *request) (body, error) {
	m := arg[*machine](r, "id")
	if m.state == failed {
		return nil, invalid("Vm with id %d is not in the right state", m.number)
	}
	// The changes go to a copy, so that a refusal leaves the machine as it was.
	next := *m
	for _, change := range []func(*machine) error{r.rename, r.changeFlags, r.changeDetails, r.changeUserData, r.changeSecurityGroups, r.changeLease} {
		if err := change(&next); err != nil {
			return nil, err
		}
	}
	m.claimName(false)
	*m = next
	m.claimName(true)
	return r.machineResult(m)
}

func (r *request) rename(m *machine) error {
	r.setText("displayname", &m.displayText)
	r.setText("group", &m.group)
	if !r.has("name") {
		return nil
	}
	name := r.text("name")
	for _, card := range m.nics {
		if !strings.EqualFold(name, m.name) && card.network.hostNames[strings.ToLower(name)] {
			return errNameTaken(name, card.network)
		}
	}
	m.name = name
	return checkHostName(name)
}

func (r *request) changeFlags(m *machine) error {
	switch scalable := r.flag("isdynamicallyscalable"); {
	case r.flag("haenable") && !m.offering.ha:
		return invalid("Can't enable ha for the vm as it's created from the Service offering having HA disabled")
	case scalable && !m.template.scalable:
		return invalid("Dynamic Scaling cannot be enabled for the VM since its template does not have dynamic scaling enabled")
	case scalable && (m.offering.static || !r.settingOn(settingDynamicScaling)):
		return invalid("Dynamic Scaling cannot be enabled for the VM since its service offering or the global setting does not have dynamic scaling enabled")
	}
	r.setFlag("haenable", &m.ha)
	r.setFlag("isdynamicallyscalable", &m.scalable)
	r.setFlag("deleteprotection", &m.protected)
	m.hidden = !r.flagOr("displayvm", !m.hidden)
	m.osType = cmp.Or(arg[*record](r, "ostypeid"), m.osType)
	return nil
}

// changeDetails replaces all the details that the caller may edit, the server's own among them.
func (r *request) changeDetails(m *machine) error {
	details := r.firstEntry("details")
	if r.flag("cleanupdetails") {
		clear(details)
	} else if len(details) == 0 {
		return nil
	}
	for _, key := range adminDetails {
		if r.caller.admin {
			break
		}
		if _, sent := details[key]; sent {
			return invalid("You're not allowed to add or edit the restricted setting: %s", key)
		}
		if value, held := m.details[key]; held {
			details[key] = value
		}
	}
	m.details = details
	if m.offering.custom() {
		// A custom size lives nowhere else.
		m.size = size{
			cmp.Or(m.offering.cpus, atoi(details[detailCPUs])),
			cmp.Or(m.offering.speed, atoi(details[detailSpeed])),
			cmp.Or(m.offering.memory, atoi(details[detailMemory])),
		}
	}
	return nil
}

// changeUserData runs on every update, so one that sends none brings back the template's.
func (r *request) changeUserData(m *machine) error {
	sent, err := r.requestedUserData(m.template)
	old := m.userData
	m.userData = machineUserData{cmp.Or(sent.content, old.content), cmp.Or(sent.registered, old.registered), cmp.Or(sent.details, old.details)}
	return err
}

func (r *request) changeSecurityGroups(m *machine) (err error) {
	if !r.hasAny("securitygroupids", "securitygroupnames") || !m.zone.securityGroups {
		return nil
	}
	if m.state != stopped {
		return invalid("Virtual machine must be stopped prior to update security groups ")
	}
	m.securityGroups, err = chosenGroups(r, r.securityGroups, "securitygroup", m.owner)
	return err
}

func (r *request) visibleDetails(m *machine) map[string]string {
	if r.caller.admin || len(m.details) == 0 {
		return m.details
	}
	details := maps.Clone(m.details)
	for _, key := range hiddenDetails {
		delete(details, key)
	}
	return details
}
