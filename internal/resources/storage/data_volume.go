package storage

import (
	"cmp"
	"context"
	"fmt"
	"maps"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/core"
	"terraform-provider-cloudstack/internal/service/storage"
)

// dataVolume is what cloudstack_disk and cloudstack_volume, two types for one object, have in common.
type dataVolume struct {
	kit.TimeoutsModel
	kit.TagsModel
	ID               types.String `tfsdk:"id"`
	Name             types.String `tfsdk:"name"`
	Size             types.Int64  `tfsdk:"size"`
	ShrinkOK         types.Bool   `tfsdk:"shrink_ok"`
	DeleteProtection types.Bool   `tfsdk:"delete_protection"`
	Project          types.String `tfsdk:"project"`
	kit.AccountModel
}

const needsUpdateVolume = " needs the command `updateVolume`, which of the stock roles only the root administrator's has."

func dataVolumeSchema(ctx context.Context, description string, own map[string]schema.Attribute) schema.Schema {
	attributes := map[string]schema.Attribute{
		"id":   attrs.ID(),
		"name": attrs.Required("The name. Changing it"+needsUpdateVolume, validate.NotEmpty),
		"size": attrs.OptionalComputedInt64("The size in GiB. A custom offering needs it; with any other it defaults to the offering's,"+
			" and may be larger. It changes in place.", int64validator.AtLeast(1)),
		"shrink_ok":         attrs.BoolWithDefault("Whether an edit may shrink the volume, which destroys the data beyond the new size. Defaults to `false`.", false),
		"delete_protection": attrs.OptionalComputedBool("Whether the server refuses to delete the volume. Needs CloudStack 4.20. Setting it" + needsUpdateVolume),
		"project":           attrs.Project(),
		"account":           attrs.Account(),
		"domain_id":         attrs.DomainID(),
		"tags":              attrs.Tags(),
		"tags_all":          attrs.TagsAll(),
	}
	maps.Copy(attributes, own)
	return schema.Schema{MarkdownDescription: description, Attributes: attributes, Blocks: map[string]schema.Block{"timeouts": attrs.Timeouts(ctx)}}
}

func (m *dataVolume) fromAPI(provider *kit.Provider, v *cloudstack.Volume) {
	m.ID, m.Name, m.Size = types.StringValue(v.Id), types.StringValue(v.Name), types.Int64Value(storage.GiB(v))
	m.ShrinkOK, m.DeleteProtection = values.Coalesce(m.ShrinkOK, types.BoolValue(false)), types.BoolValue(v.Deleteprotection)
	m.Project = projectOf(m.Project, v)
	provider.ReadTags(&m.TagsModel, api.TagMap(v.Tags))
}

func projectOf(prior types.String, v *cloudstack.Volume) types.String {
	return values.StableNameOrID(prior, api.Named{ID: v.Projectid, Name: v.Project})
}

func volumeProject(v *cloudstack.Volume) (id, name string) {
	return v.Projectid, v.Project
}

func volumeAccount(v *cloudstack.Volume) (domainID, name string) {
	return v.Domainid, v.Account
}

// dataVolumeResource holds the steps that both types take. Each step leaves in
// its volume argument what the server holds afterwards, also after a failure.
type dataVolumeResource struct{ kit.ResourceWithUnreported }

func newDataVolumeResource(name string) dataVolumeResource {
	return dataVolumeResource{kit.ResourceWithUnreported{Resource: kit.Resource{Name: name}}}
}

// volume refuses to import a root volume, which destroying the resource would erase.
func (r *dataVolumeResource) volume(ctx context.Context, m *dataVolume) (*cloudstack.Volume, error) {
	v, err := r.Client.Storage.Volume(ctx, m.Project.ValueString(), m.ID.ValueString())
	if importing := m.Name.IsNull(); err == nil && importing && v.Type == storage.RootVolume {
		return nil, fmt.Errorf("%q is the root volume of instance %s, and belongs to it: import that as `cloudstack_instance`", v.Name, instanceOf(v))
	}
	return v, err
}

// allocate creates the volume. It has its offering's size if that is fixed.
func (r *dataVolumeResource) allocate(ctx context.Context, m *dataVolume, project types.String, zoneID, offeringID string) (*cloudstack.Volume, error) {
	p := &cloudstack.CreateVolumeParams{}
	p.SetName(m.Name.ValueString())
	p.SetZoneid(zoneID)
	p.SetDiskofferingid(offeringID)
	m.Named().Set(p)
	if _, err := kit.Resolve(ctx, "project", project, r.Client.ProjectID, p.SetProjectid); err != nil {
		return nil, err
	}
	if values.IsKnown(m.Size) {
		fixed, err := r.Client.Storage.FixedDiskSize(ctx, storage.VolumeShape{OfferingID: offeringID, GiB: m.Size.ValueInt64()})
		if err != nil {
			return nil, errs.OnAttribute("size", err)
		}
		if fixed == 0 {
			p.SetSize(m.Size.ValueInt64())
		}
	}
	creation, err := r.Client.Storage.CreateVolume(ctx, p)
	if api.IsRefusal(err, "requires a custom size") {
		return nil, errs.OnAttribute("size", fmt.Errorf("%w. Set `size`", err))
	}
	return kit.WaitForCreate(ctx, &m.ID, creation, err)
}

// keep stores a step's result in the volume.
func keep(volume *cloudstack.Volume) func(*cloudstack.Volume, error) error {
	return func(result *cloudstack.Volume, err error) error {
		if err == nil {
			*volume = *result
		}
		return err
	}
}

func (r *dataVolumeResource) reshape(ctx context.Context, v *cloudstack.Volume, plan *dataVolume, offeringID string) error {
	shape := storage.VolumeShape{OfferingID: offeringID, GiB: plan.Size.ValueInt64()}
	err := keep(v)(r.Client.Storage.ReshapeVolume(ctx, v, shape, plan.ShrinkOK.ValueBool()))
	if err != nil {
		// It takes up to two steps, of which the first may have succeeded.
		_ = keep(v)(r.Client.Storage.Volume(ctx, v.Projectid, v.Id))
	}
	if storage.NeedsStop(err) {
		return errs.OnAttribute("size", fmt.Errorf("%w %s", err, howToResize(v)))
	}
	return err
}

func howToResize(v *cloudstack.Volume) string {
	return fmt.Sprintf("Stop instance %q first, as with `power_state = \"stopped\"`, or detach the volume;"+
		" on a `cloudstack_disk`, `reattach_on_change = true` does that", instanceOf(v))
}

// relabel applies the name, the protection and the tags.
func (r *dataVolumeResource) relabel(ctx context.Context, v *cloudstack.Volume, plan *dataVolume) error {
	p := &cloudstack.UpdateVolumeParams{}
	var edits values.Changes
	edits.String(types.StringValue(v.Name), plan.Name, p.SetName)
	edits.Bool(types.BoolValue(v.Deleteprotection), plan.DeleteProtection, p.SetDeleteprotection)
	if edits.Any {
		if err := keep(v)(r.Client.Storage.UpdateVolume(ctx, v, p)); err != nil {
			return err
		}
	}
	now, err := r.Client.SetTags(ctx, core.Tagged{Type: "Volume", ID: v.Id, Project: v.Projectid}, api.TagMap(v.Tags), plan.All())
	v.Tags = nil
	for key, value := range now {
		v.Tags = append(v.Tags, cloudstack.Tags{Key: key, Value: value})
	}
	return errs.OnAttribute("tags", err)
}

// deletable reads the volume, and refuses a protected one before anything is detached.
func (r *dataVolumeResource) deletable(ctx context.Context, m *dataVolume) (*cloudstack.Volume, error) {
	v, err := r.volume(ctx, m)
	if err == nil && v.State != storage.VolumeReady && v.State != storage.VolumeAllocated {
		// An interrupted apply may have left a job on it.
		v, err = r.Client.Storage.SettledVolume(ctx, v.Projectid, v.Id)
	}
	if err == nil && v.Deleteprotection {
		err = kit.ProtectedError(fmt.Sprintf("volume %q", v.Name))
	}
	return v, err
}

func instanceOf(v *cloudstack.Volume) string {
	return cmp.Or(v.Vmname, v.Virtualmachineid)
}
