package storage

import (
	"context"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/modify"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/catalog"
	"terraform-provider-cloudstack/internal/service/instance"
	"terraform-provider-cloudstack/internal/service/storage"
)

type instanceSnapshotResource struct{ kit.Resource }

var (
	_ kit.NativeResource              = (*instanceSnapshotResource)(nil)
	_ resource.ResourceWithModifyPlan = (*instanceSnapshotResource)(nil)
)

// NewInstanceSnapshot returns the cloudstack_instance_snapshot resource.
func NewInstanceSnapshot() resource.Resource {
	return &instanceSnapshotResource{kit.Resource{Name: "instance_snapshot"}}
}

type instanceSnapshotModel struct {
	snapshot
	InstanceID  types.String `tfsdk:"virtual_machine_id"`
	Description types.String `tfsdk:"description"`
	Memory      types.Bool   `tfsdk:"snapshot_memory"`
}

func (r *instanceSnapshotResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	memory := attrs.OptionalComputedBool("Whether the snapshot holds the memory too, for which the instance must be running. Defaults to" +
		" `false`. On KVM before CloudStack 4.21, a running instance usually needs `true`. Changing it forces a replacement.")
	memory.PlanModifiers = append(memory.PlanModifiers, modify.RequiresReplace)
	resp.Schema = snapshotSchema(ctx, "A snapshot of a whole instance. While it exists, the server refuses to change the instance's"+
		" disks and NICs. It is deleted with the instance.\n\n"+storage.KVMSnapshotRule+".", map[string]schema.Attribute{
		"virtual_machine_id": attrs.ParentID("The ID of the instance."),
		"description":        attrs.RequiresReplace(attrs.OptionalComputed("The description.", validate.NotEmpty)),
		"snapshot_memory":    memory,
	})
}

func (m *instanceSnapshotModel) fromAPI(provider *kit.Provider, s *cloudstack.VMSnapshot) {
	// The reply's name is an internal one.
	m.ID, m.Name, m.Description = types.StringValue(s.Id), types.StringValue(s.Displayname), values.String(m.Description, s.Description)
	m.InstanceID, m.Memory = types.StringValue(s.Virtualmachineid), types.BoolValue(s.Type == "DiskAndMemory")
	m.State, m.Created = types.StringValue(s.State), types.StringValue(s.Created)
	m.Project = values.StableNameOrID(m.Project, api.Named{ID: s.Projectid, Name: s.Project})
	provider.ReadTags(&m.TagsModel, api.TagMap(s.Tags))
}

func (r *instanceSnapshotResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	if p := kit.NewPlanner[instanceSnapshotModel](ctx, r.Provider, req, resp); p != nil {
		p.Plan.TagsModel = p.PlanTags(p.Config.TagsModel, p.Prior.TagsModel)
		warnOfReplacedSnapshot(p, &p.Prior.snapshot)
		if (p.Creating || p.Replacing()) && !p.Plan.Memory.ValueBool() && values.IsSet(p.Plan.InstanceID) {
			warnOfKVMRule(ctx, p)
		}
		p.Save(ctx)
	}
}

// warnOfKVMRule is no error, since the storage and the setting that decide are hidden from most callers.
func warnOfKVMRule(ctx context.Context, p *kit.Planner[instanceSnapshotModel]) {
	vm, err := p.Client.Instances.Instance(ctx, p.DefaultProject.ValueString(), p.Plan.InstanceID.ValueString())
	if err != nil || vm.Hypervisor != catalog.KVM || vm.State != instance.StateRunning {
		return
	}
	if server, err := p.Client.Capabilities(ctx); err == nil && !server.AtLeast("4.21") {
		p.Response.Diagnostics.AddAttributeWarning(path.Root("snapshot_memory"), "KVM may refuse a snapshot of "+vm.Name+" without memory", storage.KVMSnapshotRule+".")
	}
}

func (r *instanceSnapshotResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	kit.RunCreate(ctx, &r.Resource, req, resp, r.create, r.read)
}

func (r *instanceSnapshotResource) create(ctx context.Context, m *instanceSnapshotModel) error {
	tags := m.TagsModel
	vm, err := r.Client.Instances.SettledInstance(ctx, r.DefaultProject.ValueString(), m.InstanceID.ValueString())
	if err != nil {
		return errs.OnAttribute("virtual_machine_id", err)
	}
	p := &cloudstack.CreateVMSnapshotParams{}
	values.SetString(m.Name, p.SetName)
	values.SetString(m.Description, p.SetDescription)
	values.SetBool(m.Memory, p.SetSnapshotmemory)
	taken, err := r.Client.Storage.SnapshotInstance(ctx, vm, p, m.began)
	if err != nil {
		return err
	}
	m.fromAPI(r.Provider, taken)
	return r.UpdateTags(ctx, &m.TagsModel, tags, "VMSnapshot", m.ID, m.Project)
}

func (r *instanceSnapshotResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	kit.RunRead(ctx, &r.Resource, req, resp, r.read)
}

func (r *instanceSnapshotResource) read(ctx context.Context, m *instanceSnapshotModel) error {
	held, err := r.Client.Storage.InstanceSnapshot(ctx, m.Project.ValueString(), m.ID.ValueString())
	if err == nil {
		m.fromAPI(r.Provider, held)
	}
	return err
}

func (r *instanceSnapshotResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	kit.RunUpdate(ctx, &r.Resource, req, resp, func(ctx context.Context, m, plan *instanceSnapshotModel) error {
		return r.UpdateTags(ctx, &m.TagsModel, plan.TagsModel, "VMSnapshot", m.ID, m.Project)
	}, r.read)
}

func (r *instanceSnapshotResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	kit.RunDelete(ctx, &r.Resource, req, resp, func(ctx context.Context, m *instanceSnapshotModel) error {
		return r.Client.Storage.DeleteInstanceSnapshot(ctx, m.Project.ValueString(), m.InstanceID.ValueString(), m.ID.ValueString())
	})
}
