package storage

import (
	"context"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/listing"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/catalog"
	"terraform-provider-cloudstack/internal/service/instance"
	"terraform-provider-cloudstack/internal/service/storage"
)

type instanceSnapshotModel struct {
	snapshot
	InstanceID  types.String `tfsdk:"virtual_machine_id"`
	Description types.String `tfsdk:"description"`
	Memory      types.Bool   `tfsdk:"snapshot_memory"`
}

var instanceSnapshot = &lifecycle.Definition[instanceSnapshotModel, cloudstack.VMSnapshot]{
	Name:   "instance_snapshot",
	Schema: instanceSnapshotSchema,
	Arguments: args.Table{
		"virtual_machine_id": {Edit: args.Replaces},
		"name":               {Edit: args.Replaces, Omitted: args.ServerChooses},
		"description":        {Edit: args.Replaces, Default: types.StringValue("")},
		"snapshot_memory":    {Edit: args.Replaces, Default: types.BoolValue(false)},
		"quiesce":            {Edit: args.Fixed, Unreported: true},
	},
	Commands: kit.Commands{Create: []string{"createVMSnapshot", "listVMSnapshot"}, Delete: []string{"deleteVMSnapshot"}},
	Owner: func(s *cloudstack.VMSnapshot) traits.Holder {
		return traits.Holder{ProjectID: s.Projectid, Project: s.Project}
	},
	Inherits: true,
	Tags:     &traits.Tagging[cloudstack.VMSnapshot]{Kind: "VMSnapshot", Of: func(s *cloudstack.VMSnapshot) []cloudstack.Tags { return s.Tags }},
	Timeouts: snapshotTimeouts,
	Create:   snapshotInstance,
	Find: func(ctx context.Context, o *kit.Operation, m *instanceSnapshotModel) (*cloudstack.VMSnapshot, error) {
		return o.Client.Storage.InstanceSnapshot(ctx, m.Project.ValueString(), m.ID.ValueString())
	},
	FromAPI: (*instanceSnapshotModel).fromAPI,
	Delete: func(ctx context.Context, o *kit.Operation, m *instanceSnapshotModel) error {
		return o.Client.Storage.DeleteInstanceSnapshot(ctx, m.Project.ValueString(), m.InstanceID.ValueString(), m.ID.ValueString())
	},
	Plan: func(ctx context.Context, p *planning.Planner[instanceSnapshotModel]) {
		warnOfReplacedSnapshot(p, &p.Prior.snapshot)
		if (p.Creating || p.Replacing()) && !p.Plan.Memory.ValueBool() && values.IsSet(p.Plan.InstanceID) {
			warnOfKVMRule(ctx, p)
		}
	},
	Search: func(ctx context.Context, o *kit.Operation, s api.Search) ([]*cloudstack.VMSnapshot, error) {
		return o.Client.Storage.SearchInstanceSnapshots(ctx, s)
	},
	Narrows: listing.WithinZone,
}

func instanceSnapshotSchema() schema.Schema {
	// An empty description is the default, and so must not count as omitted.
	description := attrs.Computed("Description of the snapshot.")
	description.Optional, description.Validators = true, []validator.String{validate.FitsParameter}
	return snapshotSchema("A snapshot of a whole instance. While it exists, the server refuses to change the instance's"+
		" disks and NICs. It is deleted with the instance.\n\n"+storage.KVMSnapshotRule+".", map[string]schema.Attribute{
		"virtual_machine_id": attrs.RequiredID("The ID of the instance."),
		"description":        description,
		"quiesce": schema.BoolAttribute{
			MarkdownDescription: "Whether the guest's file systems are frozen for the snapshot, which needs the hypervisor's agent in the guest.", Optional: true,
		},
		"snapshot_memory": attrs.OptionalComputedBool("Whether the snapshot holds the memory too, for which the instance must be running." +
			" On KVM before CloudStack 4.21, a running instance usually needs `true`."),
	})
}

func (m *instanceSnapshotModel) fromAPI(s *cloudstack.VMSnapshot) {
	// The reply's name is an internal one.
	m.ID, m.Name, m.Description = types.StringValue(s.Id), types.StringValue(s.Displayname), values.String(m.Description, s.Description)
	m.InstanceID, m.Memory = types.StringValue(s.Virtualmachineid), types.BoolValue(s.Type == "DiskAndMemory")
	m.State, m.Created = types.StringValue(s.State), types.StringValue(s.Created)
}

// warnOfKVMRule is no error, since the storage and the setting that decide are hidden from most callers.
func warnOfKVMRule(ctx context.Context, p *planning.Planner[instanceSnapshotModel]) {
	vm, err := p.Client.Instances.Instance(ctx, p.DefaultProject.ValueString(), p.Plan.InstanceID.ValueString())
	if err != nil || vm.Hypervisor != catalog.KVM || vm.State != instance.StateRunning {
		return
	}
	if server, err := p.Client.Capabilities(ctx); err == nil && !server.AtLeast("4.21") {
		p.Diagnostics.AddAttributeWarning(path.Root("snapshot_memory"), "KVM may refuse a snapshot of "+vm.Name+" without memory", storage.KVMSnapshotRule+".")
	}
}

func snapshotInstance(ctx context.Context, o *kit.Operation, m *instanceSnapshotModel) (*api.Creation[cloudstack.VMSnapshot], error) {
	vm, err := o.Client.Instances.SettledInstance(ctx, o.DefaultProject.ValueString(), m.InstanceID.ValueString())
	if err != nil {
		return nil, errs.OnAttribute("virtual_machine_id", err)
	}
	p := &cloudstack.CreateVMSnapshotParams{}
	values.SetString(m.Name, p.SetName)
	values.SetString(m.Description, p.SetDescription)
	values.SetBool(m.Memory, p.SetSnapshotmemory)
	values.SetTrue(m.Quiesce, p.SetQuiescevm)
	var id string
	taken, err := o.Client.Storage.SnapshotInstance(ctx, vm, p, func(begun string) { id = begun })
	return ended(id, taken, err), nil
}
