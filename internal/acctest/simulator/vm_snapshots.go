package simulator

import (
	"cmp"
	"slices"
)

// vmSnapshot keeps the name that its creator gave in displayText.
type vmSnapshot struct {
	record
	machine            *machine
	parent             *vmSnapshot
	description, state string
	memory, current    bool
}

func vmSnapshotCommands() []command {
	const since = "4.2.0"
	return []command{
		{name: "createVMSnapshot", since: since, class: "vmsnapshot.CreateVMSnapshotCmd", begin: createVMSnapshot,
			params: "virtualmachineid:vm! name description snapshotmemory:bool quiescevm:bool"},
		{name: "deleteVMSnapshot", since: since, class: "vmsnapshot.DeleteVMSnapshotCmd", subject: "vmsnapshotid", params: "vmsnapshotid:vmsnapshot!", run: deleteVMSnapshot},
		{name: "listVMSnapshot", since: since, params: taggedParams + "vmsnapshotid:vmsnapshot virtualmachineid:vm name state", run: listVMSnapshots},
	}
}

func (c *cloud) hasVMSnapshots(m *machine) bool {
	return slices.ContainsFunc(c.vmSnapshots, func(s *vmSnapshot) bool { return s.machine == m })
}

func (c *cloud) checkNoSnapshotTask(m *machine) error {
	if slices.ContainsFunc(c.vmSnapshots, func(s *vmSnapshot) bool { return s.machine == m && s.state == creating }) {
		return uncaught("There is other active vm snapshot tasks on the instance, please try again later")
	}
	return nil
}

type vmSnapshotReply struct {
	identityReply
	ownerFields
	zoneFields
	DisplayName string     `json:"displayname"`
	Description string     `json:"description,omitempty"`
	State       string     `json:"state"`
	Type        string     `json:"type"`
	Current     bool       `json:"current"`
	Parent      string     `json:"parent,omitempty"`
	Created     string     `json:"created"`
	MachineID   string     `json:"virtualmachineid"`
	MachineName string     `json:"virtualmachinename"`
	Tags        []tagReply `json:"tags"`
}

func (s *vmSnapshot) reply() vmSnapshotReply {
	content := "Disk"
	if s.memory {
		content = "DiskAndMemory"
	}
	return vmSnapshotReply{
		s.identity(), s.owner.fields(), s.zone.fields(), s.displayText, s.description, s.state, content, s.current,
		idOf(s.parent), stamp(s.created), s.machine.id, s.machine.name, s.tagReplies(),
	}
}

func createVMSnapshot(r *request) (work, error) {
	m := arg[*machine](r, "virtualmachineid")
	name := m.instanceName() + "_VS_" + r.now().UTC().Format("20060102150405")
	s := &vmSnapshot{
		record:  record{name: name, displayText: cmp.Or(r.text("name"), name), owner: m.owner, zone: m.zone},
		machine: m, description: r.text("description"), state: creating, memory: r.flag("snapshotmemory"),
	}
	siblings := where(r.vmSnapshots, func(other *vmSnapshot) bool { return other.machine == m })
	if err := cmp.Or(m.checkSettled(), r.checkNoSnapshotTask(m)); err != nil {
		return work{}, err
	}
	if s.memory && m.state != running {
		return work{}, invalid("Can not snapshot memory when VM is not in Running state")
	}
	if slices.ContainsFunc(siblings, func(other *vmSnapshot) bool { return other.displayText == r.text("name") }) {
		return work{}, invalid("Creating VM snapshot failed due to VM snapshot with name %s already exists", s.displayText)
	}
	insert(r.cloud, &r.vmSnapshots, "vmsnapshot", s)
	return work{created: s, abandon: func() { s.state = failed }, finish: func() (body, error) {
		if s.parent = first(siblings, func(other *vmSnapshot) bool { return other.current && !other.removed }); s.parent != nil {
			s.parent.current = false
		}
		s.state, s.current = ready, true
		return wrap("vmsnapshot", s.reply())
	}}, nil
}

func deleteVMSnapshot(r *request) (body, error) {
	s := arg[*vmSnapshot](r, "vmsnapshotid")
	if err := r.checkNoSnapshotTask(s.machine); err != nil {
		return nil, err
	}
	for _, child := range where(r.vmSnapshots, func(other *vmSnapshot) bool { return other.parent == s }) {
		child.parent = s.parent
	}
	if s.current && s.parent != nil {
		s.parent.current = true
	}
	remove(r.cloud, &r.vmSnapshots, s)
	return success()
}

func listVMSnapshots(r *request) (body, error) {
	if id, given := r.values["vmsnapshotid"]; given {
		r.values["id"] = id
	}
	return listing[*vmSnapshot, vmSnapshotReply]{
		key: "vmSnapshot", rows: r.vmSnapshots, reply: (*vmSnapshot).reply, scope: byOwner,
		fields: fields[*vmSnapshot]{
			"virtualmachineid": func(s *vmSnapshot) string { return s.machine.id },
			"name":             func(s *vmSnapshot) string { return s.displayText },
			"state":            func(s *vmSnapshot) string { return s.state },
		},
	}.answer(r)
}
