package instance

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/private"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/instance"
)

// successorKey is where the plan of a creation describes the new instance. In
// a replacement, that private state reaches the Delete of the old one.
const successorKey private.Key[*successor] = "successor"

// successor is what a new instance asks for, as far as the plan knows.
type successor struct {
	Name    string `json:"name,omitempty"`
	Lineage string `json:"lineage,omitempty"`
	// Networks holds the IDs, the default one first. One that is unknown or left to the server is empty.
	Networks []string `json:"networks,omitempty"`
	// Addresses holds, for each network, the IPv4 address that it asks for, if any.
	Addresses []string `json:"addresses,omitempty"`
	Expunge   bool     `json:"expunge,omitempty"`
	// BootVolume is its volume_id, which may be the root disk of the instance that it replaces.
	BootVolume string `json:"boot_volume,omitempty"`
	// Disks describes all the data_disk blocks, if any of them keeps its volume.
	Disks []successorDisk `json:"disks,omitempty"`
}

func successorOf(config *model) *successor {
	next := &successor{Name: config.Name.ValueString(), Lineage: config.lineage(), Expunge: config.Expunge.ValueBool(), BootVolume: config.VolumeID.ValueString()}
	for _, nic := range config.declared() {
		next.Networks, next.Addresses = append(next.Networks, nic.NetworkID.ValueString()), append(next.Addresses, nic.IPAddress.ValueString())
	}
	if blocks := values.Blocks[diskModel](config.DataDisks); slices.ContainsFunc(blocks, func(d diskModel) bool { return d.Delete.Equal(no) }) {
		next.Disks = successorDisks(blocks)
	}
	return next
}

// spare applies a delete_on_termination = false that comes in the same plan as the replacement.
func (s *successor) spare(disks types.List, declared map[string]diskKeys) types.List {
	spared, blocks := values.Blocks[diskModel](disks), s.blocks()
	for i, j := range pairDisks(blocks, disksInState(disks, declared)) {
		if j >= 0 && s.Disks[i].Spares {
			spared[j].Delete = no
		}
	}
	// A block with a new source is paired with nothing, but still says to keep the volume of its name.
	for j, disk := range spared {
		if slices.ContainsFunc(s.Disks, func(d successorDisk) bool { return d.Spares && d.Name != "" && d.Name == disk.Name.ValueString() }) {
			spared[j].Delete = no
		}
	}
	return values.BlockList(disks, spared)
}

// needs returns what the successor asks for that an instance keeps until it is expunged, or nothing.
// It is certain only in a network that the successor names.
func (s *successor) needs(old *cloudstack.VirtualMachine) (needed string, certain bool) {
	for i, network := range s.Networks {
		nic := instance.NICOn(old, network)
		if network == "" {
			nic = instance.DefaultNIC(old)
		}
		switch {
		case nic == nil:
		case strings.EqualFold(s.Name, old.Name):
			return "name", network != ""
		case s.Addresses[i] != "" && s.Addresses[i] == nic.Ipaddress:
			return "address " + nic.Ipaddress, network != ""
		}
	}
	return "", false
}

// asDestroyed describes an instance that the server no longer lists, for successor.needs.
func (m *model) asDestroyed() *cloudstack.VirtualMachine {
	vm := &cloudstack.VirtualMachine{Name: m.Name.ValueString()}
	for _, nic := range values.Blocks[nicModel](m.NICs) {
		vm.Nic = append(vm.Nic, cloudstack.Nic{Networkid: nic.NetworkID.ValueString(), Ipaddress: nic.IPAddress.ValueString(), Isdefault: nic.Default.ValueBool()})
	}
	return vm
}

// predecessorExpungesKey passes the old instance's expunge, which the server does not know, to a replacement's second call.
const predecessorExpungesKey private.Key[bool] = "predecessor_expunges"

// planSuccession reports whether a new instance replaces one that exists; see planning.Planner.Predecessor.
func (p planner) planSuccession(ctx context.Context) (replaces bool) {
	old := p.Predecessor(ctx, p.Prior.ID, p.Prior.Project)
	if !p.Creating {
		predecessorExpungesKey.Set(ctx, p.Private, p.Prior.Expunge.ValueBool(), p.Diagnostics)
		p.noteKeptVolumes(ctx)
		return false
	}
	next := successorOf(&p.Config)
	successorKey.Set(ctx, p.Private, next, p.Diagnostics)
	if old == nil {
		return false
	}
	vm, err := p.Client.Instances.Instance(ctx, old.Project, old.ID)
	if err == nil {
		p.checkSuccession(ctx, vm, next)
	}
	return err == nil
}

// checkSuccession refuses a replacement that the old instance is certain to make fail.
func (p planner) checkSuccession(ctx context.Context, vm *cloudstack.VirtualMachine, next *successor) {
	wantsExpunge := predecessorExpungesKey.Get(ctx, p.Private, p.Diagnostics) || next.Expunge || p.Config.Expunge.IsUnknown()
	if wantsExpunge {
		// An instance that may not be expunged is renamed, which leaves only its addresses in the way.
		next.Name = ""
	}
	needed, certain := next.needs(vm)
	// Without a network, both get the same one from the server, unless they are in different places.
	certain = certain || values.IsEmpty(p.Config.NetworkID) && values.IsEmpty(p.Config.Interfaces) && p.staysPut(vm)
	const otherTemplate = "or, for another template, set `rebuild_on_template_change = true`"
	switch {
	case vm.Deleteprotection:
		p.AddError(planning.ProtectedError(vm.Name))
	case p.blocksItsNetwork(ctx, vm, wantsExpunge):
	case needed == "" || !certain:
	case !wantsExpunge:
		p.AddError(errs.OnAttribute("expunge", fmt.Errorf("%s keeps its %s after it is destroyed, so its replacement would fail."+
			" Set `expunge = true` to erase it for good; or use `name_prefix` in place of `name`, and omit the address; %s", vm.Name, needed, otherTemplate)))
	case !p.Client.Instances.MayExpunge(ctx):
		p.AddError(errs.OnAttribute("expunge", fmt.Errorf("%s keeps its %s until it is expunged, which you may not do (allow.user.expunge.recover.vm),"+
			" so its replacement would fail. Omit the address or choose another; %s", vm.Name, needed, otherTemplate)))
	}
}

// blocksItsNetwork refuses to destroy an instance for a new network, if the old network could then not be deleted.
func (p planner) blocksItsNetwork(ctx context.Context, vm *cloudstack.VirtualMachine, wantsExpunge bool) bool {
	at := slices.IndexFunc(vm.Nic, func(nic cloudstack.Nic) bool { return p.Names.Announced(kit.DoomedNetwork, nic.Networkid) })
	if at < 0 || wantsExpunge && p.Client.Instances.MayExpunge(ctx) {
		return false
	}
	advice := "Add the new network as a resource of its own, and move the instance there. Remove the old one once the cloud has expunged what is in it"
	if p.Client.Instances.MayExpunge(ctx) {
		advice = "Set `expunge = true` to erase the instance for good"
	}
	return p.AddError(errs.OnAttribute("expunge", fmt.Errorf("this plan replaces the network %q, which the server does not delete while %s can still be"+
		" recovered. The instance would be destroyed, and the apply would then fail. %s", vm.Nic[at].Networkname, vm.Name, advice)))
}

func (p planner) staysPut(vm *cloudstack.VirtualMachine) bool {
	return zoneOf(vm).Is(p.Plan.Zone.ValueString()) && projectOf(vm).Is(p.Plan.Project.ValueString())
}

// planDestruction plans a destroy, which may come after a replacement that failed and left its successor in state.
func planDestruction(ctx context.Context, base *planning.Planner[model]) {
	p := newPlanner(ctx, base)
	successorKey.Remove(ctx, p.Private, p.Diagnostics)
	if p.Prior.DeleteProtection.ValueBool() {
		if vm, err := p.live(); err == nil && vm.Deleteprotection {
			p.AddError(planning.ProtectedError(vm.Name))
		}
	}
	if p.Prior.Expunge.ValueBool() {
		p.warnOfLateExpunge(ctx)
	}
	if erased := erasedDisks(p.Prior.DataDisks); len(erased) > 0 {
		p.warnOfErasure(erased)
	}
}

func erasedDisks(disks types.List) (erased []string) {
	for _, disk := range values.Blocks[diskModel](disks) {
		if disk.Delete.ValueBool() {
			erased = append(erased, fmt.Sprintf("data disk %s (%s)", disk.Name, disk.VolumeID.ValueString()))
		}
	}
	return erased
}

func (p planner) warnOfErasure(erased []string) {
	p.Warn("Volumes of "+p.Prior.Name.ValueString()+" will be erased", "These go with the instance:\n\n"+strings.Join(erased, "\n")+
		"\n\nTo keep a data disk, apply `delete_on_termination = false` on it first.")
}

// warnOfReplacement says what a replacement erases, and what may make it fail.
func (p planner) warnOfReplacement(ctx context.Context) {
	x := &machine{Provider: p.Provider, m: &p.Prior}
	next := successorOf(&p.Config)
	p.planReturn(ctx, next)
	p.warnOfLongUserData()
	erased := erasedDisks(next.spare(p.Prior.DataDisks, p.private.Disks))
	root := []string{"the root disk"}
	if p.Prior.keepsRoot(p.Prior.RootVolumeID.ValueString(), next) {
		root = nil
	}
	if vm, err := p.live(); err == nil {
		erased = slices.Concat(root, erased, p.Client.Storage.SnapshotsOfInstance(ctx, vm))
	} else if !api.IsNotFound(err) {
		erased = append(erased, root...)
	} else if err := x.blocksSuccessor(ctx, next); err != nil {
		// As an error, this would also stop `destroy`, which begins with an ordinary plan. Delete refuses instead.
		p.Warn(p.Prior.Name.ValueString()+" cannot be created again yet", err.Error()+".")
		return
	}
	if len(erased) > 0 {
		p.warnOfErasure(erased)
	}
	keepsItsOwn := func(d diskModel) bool { return d.VolumeID.IsNull() && d.Delete.Equal(no) }
	if values.IsEmpty(p.Config.Name) && slices.ContainsFunc(values.Blocks[diskModel](p.Config.DataDisks), keepsItsOwn) {
		p.Warn(p.Prior.Name.ValueString()+" may not get its kept volumes back", "With `create_before_destroy`, the new instance gets empty ones,"+
			" and the old ones stay as they are.")
	}
}
