package storage

import (
	"context"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/service"
)

type instanceSnapshotResource struct{ kit.Resource }

// NewInstanceSnapshot returns the cloudstack_instance_snapshot resource.
func NewInstanceSnapshot() resource.Resource {
	return &instanceSnapshotResource{kit.Resource{Name: "instance_snapshot"}}
}

type instanceSnapshotModel struct {
	snapshot
	MachineID   types.String `tfsdk:"virtual_machine_id"`
	Description types.String `tfsdk:"description"`
	Memory      types.Bool   `tfsdk:"snapshot_memory"`
}

func (r *instanceSnapshotResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	memory := kit.ChosenBool("Whether the snapshot holds the memory too, for which the machine must be running. Defaults to" +
		" `false`. Changing it forces a replacement.")
	memory.PlanModifiers = append(memory.PlanModifiers, kit.Replace)
	resp.Schema = snapshotSchema(ctx, "A snapshot of a whole machine. While it exists, the server refuses to change the machine's"+
		" disks and network interfaces. It is deleted with the machine.", map[string]schema.Attribute{
		"virtual_machine_id": kit.ParentID("The ID of the machine."),
		"description":        kit.Immutable(kit.Chosen("The description.", kit.NotEmpty)),
		"snapshot_memory":    memory,
	})
}

func (m *instanceSnapshotModel) fill(provider *kit.Provider, s *cloudstack.VMSnapshot) {
	// The reply's name is an internal one.
	m.ID, m.Name, m.Description = types.StringValue(s.Id), types.StringValue(s.Displayname), kit.Text(m.Description, s.Description)
	m.MachineID, m.Memory = types.StringValue(s.Virtualmachineid), types.BoolValue(s.Type == "DiskAndMemory")
	m.State, m.Created = types.StringValue(s.State), types.StringValue(s.Created)
	m.Project = kit.Home(m.Project, service.Named{ID: s.Projectid, Name: s.Project})
	provider.ReadTags(&m.Tagging, service.TagMap(s.Tags))
}

func (r *instanceSnapshotResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	if p := kit.NewPlanner[instanceSnapshotModel](ctx, r.Provider, req, resp); p != nil {
		p.Plan.Tagging = p.PlanTags(p.Config.Tagging, p.Prior.Tagging)
		p.Save(ctx)
	}
}

func (r *instanceSnapshotResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	kit.RunCreate(ctx, &r.Resource, req, resp, r.create)
}

func (r *instanceSnapshotResource) create(ctx context.Context, m *instanceSnapshotModel) error {
	tags := m.Tagging
	vm, err := r.Client.SettledInstance(ctx, r.DefaultProject.ValueString(), m.MachineID.ValueString())
	if err != nil {
		return kit.On("virtual_machine_id", err)
	}
	p := &cloudstack.CreateVMSnapshotParams{}
	kit.SetString(m.Name, p.SetName)
	kit.SetString(m.Description, p.SetDescription)
	kit.SetBool(m.Memory, p.SetSnapshotmemory)
	taken, err := r.Client.SnapshotInstance(ctx, vm, p, m.began)
	if err != nil {
		return err
	}
	m.fill(r.Provider, taken)
	return r.Retag(ctx, &m.Tagging, tags, "VMSnapshot", m.ID, m.Project)
}

func (r *instanceSnapshotResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	kit.RunRead(ctx, &r.Resource, req, resp, func(ctx context.Context, m *instanceSnapshotModel) error {
		held, err := r.Client.InstanceSnapshot(ctx, m.Project.ValueString(), m.ID.ValueString())
		if err == nil {
			m.fill(r.Provider, held)
		}
		return err
	})
}

func (r *instanceSnapshotResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	kit.RunUpdate(ctx, &r.Resource, req, resp, func(ctx context.Context, m, plan *instanceSnapshotModel) error {
		return r.Retag(ctx, &m.Tagging, plan.Tagging, "VMSnapshot", m.ID, m.Project)
	})
}

func (r *instanceSnapshotResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	kit.RunDelete(ctx, &r.Resource, req, resp, func(ctx context.Context, m *instanceSnapshotModel) error {
		return r.Client.DeleteInstanceSnapshot(ctx, m.Project.ValueString(), m.MachineID.ValueString(), m.ID.ValueString())
	})
}
