package storage

import (
	"cmp"
	"reflect"
	"slices"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
	"terraform-provider-cloudstack/internal/acctest/simulator/instance"
)

// VMSnapshot keeps the name that its creator gave in displayText.
type VMSnapshot struct {
	cloud.Record
	vm                 *instance.VM
	parent             *VMSnapshot
	description, state string
	memory, current    bool
}

var VMSnapshots = cloud.NewTable[*VMSnapshot](&cloud.Kind{
	Name: "vmsnapshot", Noun: "VM snapshot", InstanceType: "VmSnapshot", TagType: "VMSnapshot", KeepsRow: true, MissedByJob: true,
})

func vmSnapshotPart() cloud.Part {
	const since = "4.2.0"
	return cloud.Part{
		Kinds: []*cloud.Kind{VMSnapshots.Kind},
		Commands: []cloud.Command{
			{Name: "createVMSnapshot", Since: since, Class: "vmsnapshot.CreateVMSnapshotCmd", Begin: createVMSnapshot,
				Params: "virtualmachineid:vm! name description snapshotmemory:bool quiescevm:bool"},
			{
				Name: "deleteVMSnapshot", Since: since, Class: "vmsnapshot.DeleteVMSnapshotCmd",
				Subject: "vmsnapshotid", Params: "vmsnapshotid:vmsnapshot!", Run: deleteVMSnapshot,
			},
			{Name: "listVMSnapshot", Since: since, Params: cloud.TaggedParams + "vmsnapshotid:vmsnapshot virtualmachineid:vm name state", Run: listVMSnapshots},
		},
		Replies: cloud.Replies{"listVMSnapshot": reflect.TypeFor[vmSnapshotReply]()},
		Hooks:   []cloud.Hook{instance.SnapshotsOf.AnsweredBy(snapshotsOf), instance.DestroyingVM.Then(dropVMSnapshots)},
	}
}

func snapshotsOf(c *cloud.Cloud, vm *instance.VM) []*cloud.Record {
	return cloud.Each(VMSnapshots.Where(c, func(s *VMSnapshot) bool { return s.vm == vm }), (*VMSnapshot).Row)
}

func dropVMSnapshots(c *cloud.Cloud, vm *instance.VM) {
	VMSnapshots.Drop(c, func(s *VMSnapshot) bool { return s.vm == vm })
}

func checkNoSnapshotTask(c *cloud.Cloud, vm *instance.VM) error {
	if VMSnapshots.Any(c, func(s *VMSnapshot) bool { return s.vm == vm && s.state == creating }) {
		return cloud.Uncaught("There is other active vm snapshot tasks on the instance, please try again later")
	}
	return nil
}

type vmSnapshotReply struct {
	cloud.IdentityReply
	cloud.OwnerFields
	cloud.ZoneFields
	DisplayName string           `json:"displayname"`
	Description string           `json:"description,omitempty"`
	State       string           `json:"state"`
	Type        string           `json:"type"`
	Current     bool             `json:"current"`
	Parent      string           `json:"parent,omitempty"`
	Created     string           `json:"created"`
	VMID        string           `json:"virtualmachineid"`
	VMName      string           `json:"virtualmachinename"`
	Tags        []cloud.TagReply `json:"tags"`
}

func (s *VMSnapshot) reply() vmSnapshotReply {
	content := "Disk"
	if s.memory {
		content = "DiskAndMemory"
	}
	return vmSnapshotReply{
		s.Identity(), s.Owner.Fields(), s.Zone.Fields(), s.DisplayText, s.description, s.state, content, s.current,
		cloud.IDOf(s.parent), cloud.Stamp(s.Created), s.vm.ID, s.vm.Name, s.TagReplies(),
	}
}

func createVMSnapshot(r *cloud.Request) (cloud.Work, error) {
	vm := cloud.Arg[*instance.VM](r, "virtualmachineid")
	name := vm.InstanceName() + "_VS_" + r.Now().UTC().Format("20060102150405")
	s := &VMSnapshot{
		Record: cloud.Record{Name: name, DisplayText: cmp.Or(r.Text("name"), name), Owner: vm.Owner, Zone: vm.Zone},
		vm:     vm, description: r.Text("description"), state: creating, memory: r.Flag("snapshotmemory"),
	}
	siblings := VMSnapshots.Where(r, func(other *VMSnapshot) bool { return other.vm == vm })
	if err := cmp.Or(vm.CheckSettled(), checkKVMStrategy(r.Cloud, s, siblings), checkNoSnapshotTask(r.Cloud, vm)); err != nil {
		return cloud.Work{}, err
	}
	if s.memory && vm.State != instance.Running {
		return cloud.Work{}, cloud.Invalid("Can not snapshot memory when VM is not in Running state")
	}
	if slices.ContainsFunc(siblings, func(other *VMSnapshot) bool { return other.DisplayText == r.Text("name") }) {
		return cloud.Work{}, cloud.Invalid("Creating VM snapshot failed due to VM snapshot with name %s already exists", s.DisplayText)
	}
	VMSnapshots.Insert(r, s)
	return cloud.Work{Created: s, Abandon: func() { s.state = snapshotFailed }, Finish: func() (cloud.Body, error) {
		if s.parent = cloud.First(siblings, func(other *VMSnapshot) bool { return other.current && !other.Removed }); s.parent != nil {
			s.parent.current = false
		}
		s.state, s.current = snapshotReady, true
		return cloud.Wrap("vmsnapshot", s.reply())
	}}, nil
}

func deleteVMSnapshot(r *cloud.Request) (cloud.Body, error) {
	s := cloud.Arg[*VMSnapshot](r, "vmsnapshotid")
	if err := checkNoSnapshotTask(r.Cloud, s.vm); err != nil {
		return nil, err
	}
	for _, child := range VMSnapshots.Where(r, func(other *VMSnapshot) bool { return other.parent == s }) {
		child.parent = s.parent
	}
	if s.current && s.parent != nil {
		s.parent.current = true
	}
	VMSnapshots.Remove(r, s)
	return cloud.Success()
}

func listVMSnapshots(r *cloud.Request) (cloud.Body, error) {
	r.Alias("vmsnapshotid", "id")
	return cloud.Listing[*VMSnapshot, vmSnapshotReply]{
		Key: "vmSnapshot", Rows: VMSnapshots.All(r), Reply: (*VMSnapshot).reply, Scope: cloud.ByOwner,
		Fields: cloud.Fields[*VMSnapshot]{
			"virtualmachineid": func(s *VMSnapshot) string { return s.vm.ID },
			"name":             func(s *VMSnapshot) string { return s.DisplayText },
			"state":            func(s *VMSnapshot) string { return s.state },
		},
	}.Answer(r)
}
