package storage

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/storage"
)

// dataVolume is what cloudstack_disk and cloudstack_volume, two types for one object, have in common.
type dataVolume struct {
	lifecycle.IDModel
	traits.OwnerModel
	traits.TimeoutsModel
	traits.TagsModel
	Name             types.String `tfsdk:"name"`
	Size             types.Int64  `tfsdk:"size"`
	ShrinkOK         types.Bool   `tfsdk:"shrink_ok"`
	DeleteProtection types.Bool   `tfsdk:"delete_protection"`
}

var (
	dataVolumeArguments = args.Table{
		"name":              {Edit: args.InPlace},
		"size":              {Edit: args.InPlace, Omitted: args.Planned},
		"shrink_ok":         {Edit: args.Local},
		"delete_protection": {Edit: args.InPlace, Default: types.BoolValue(false), Since: "4.20"},
	}
	volumeTags = &traits.Tagging[cloudstack.Volume]{Kind: "Volume", Of: func(v *cloudstack.Volume) []cloudstack.Tags { return v.Tags }}
)

const needsUpdateVolume = " needs the command `updateVolume`, which only root administrators have with the stock roles."

func dataVolumeSchema(description string, own map[string]schema.Attribute) schema.Schema {
	attributes := map[string]schema.Attribute{
		"name": attrs.Required("Name of the volume. Changing it"+needsUpdateVolume, validate.NotEmpty),
		"size": attrs.OptionalComputedInt64("The size in GiB. A custom offering needs it; with any other it defaults to the offering's,"+
			" and may be larger. It cannot be removed while the volume is larger than its offering says.", int64validator.AtLeast(1)),
		"shrink_ok": attrs.BoolWithDefault("Whether an edit may shrink the volume, which destroys the data beyond the new size."+
			" Defaults to `false`.", false),
		"delete_protection": attrs.OptionalComputedBool("Whether the server refuses to delete the volume. Setting it" + needsUpdateVolume),
	}
	maps.Copy(attributes, own)
	return schema.Schema{MarkdownDescription: description, Attributes: attributes}
}

func (m *dataVolume) fromAPI(v *cloudstack.Volume) {
	m.ID, m.Name, m.Size = types.StringValue(v.Id), types.StringValue(v.Name), types.Int64Value(storage.GiB(v))
	m.ShrinkOK, m.DeleteProtection = values.Coalesce(m.ShrinkOK, types.BoolValue(false)), types.BoolValue(v.Deleteprotection)
}

func volumeOwner(v *cloudstack.Volume) traits.Holder {
	return traits.Holder{ProjectID: v.Projectid, Project: v.Project, Account: v.Account, DomainID: v.Domainid}
}

// find refuses to import a root volume, which destroying the resource would erase.
func (m *dataVolume) find(ctx context.Context, o *kit.Operation) (*cloudstack.Volume, error) {
	m.recordEarlierSize(ctx, o)
	v, err := o.Client.Storage.Volume(ctx, m.Project.ValueString(), m.ID.ValueString())
	if err == nil && o.Importing && v.Type == storage.RootVolume {
		return nil, fmt.Errorf("%q is the root volume of instance %s, and belongs to it: import that as `cloudstack_instance`", v.Name, instanceOf(v))
	}
	return v, err
}

// searchDataVolumes leaves out root volumes, which belong to their instances.
func searchDataVolumes(ctx context.Context, o *kit.Operation, s api.Search) ([]*cloudstack.Volume, error) {
	found, err := o.Client.Storage.SearchVolumes(ctx, s)
	return slices.DeleteFunc(found, func(v *cloudstack.Volume) bool { return v.Type == storage.RootVolume }), err
}

// allocate creates the volume for the operation's owner. It has its offering's size if that is fixed.
func (m *dataVolume) allocate(ctx context.Context, o *kit.Operation, zoneID, offeringID string) (*api.Creation[cloudstack.Volume], error) {
	p := &cloudstack.CreateVolumeParams{}
	p.SetName(m.Name.ValueString())
	p.SetZoneid(zoneID)
	p.SetDiskofferingid(offeringID)
	o.Owner.Set(p)
	if values.IsKnown(m.Size) {
		fixed, err := o.Client.Storage.FixedDiskSize(ctx, storage.VolumeShape{OfferingID: offeringID, GiB: m.Size.ValueInt64()})
		if err != nil {
			return nil, errs.OnAttribute("size", err)
		}
		if fixed == 0 {
			p.SetSize(m.Size.ValueInt64())
		}
	}
	creation, err := o.Client.Storage.CreateVolume(ctx, p)
	if api.IsRefusal(err, "requires a custom size") {
		return nil, errs.OnAttribute("size", fmt.Errorf("%w. Set `size`", err))
	}
	return creation, err
}

// keep stores a step's result in the volume, so that each step leaves there what the server holds afterwards.
func keep(volume *cloudstack.Volume) func(*cloudstack.Volume, error) error {
	return func(result *cloudstack.Volume, err error) error {
		if err == nil {
			*volume = *result
		}
		return err
	}
}

func reshape(ctx context.Context, o *kit.Operation, v *cloudstack.Volume, plan *dataVolume, offeringID string) error {
	shape := storage.VolumeShape{OfferingID: offeringID, GiB: plan.Size.ValueInt64()}
	err := keep(v)(o.Client.Storage.ReshapeVolume(ctx, v, shape, plan.ShrinkOK.ValueBool()))
	if err != nil {
		// It takes up to two steps, of which the first may have succeeded.
		_ = keep(v)(o.Client.Storage.Volume(ctx, v.Projectid, v.Id))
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

// relabel applies the name and the protection.
func relabel(ctx context.Context, o *kit.Operation, v *cloudstack.Volume, plan *dataVolume) error {
	p := &cloudstack.UpdateVolumeParams{}
	var edits values.Changes
	edits.String(types.StringValue(v.Name), plan.Name, p.SetName)
	edits.Bool(types.BoolValue(v.Deleteprotection), plan.DeleteProtection, p.SetDeleteprotection)
	if !edits.Any {
		return nil
	}
	return keep(v)(o.Client.Storage.UpdateVolume(ctx, v, p))
}

// deletable reads the volume, and refuses a protected one before anything is detached.
func deletable(ctx context.Context, o *kit.Operation, m *dataVolume) (*cloudstack.Volume, error) {
	v, err := o.Client.Storage.Volume(ctx, m.Project.ValueString(), m.ID.ValueString())
	if err == nil && v.State != storage.VolumeReady && v.State != storage.VolumeAllocated {
		// An interrupted apply may have left a job on it.
		v, err = o.Client.Storage.SettledVolume(ctx, v.Projectid, v.Id)
	}
	if err == nil && v.Deleteprotection {
		err = planning.ProtectedError(fmt.Sprintf("volume %q", v.Name))
	}
	return v, err
}

func instanceOf(v *cloudstack.Volume) string {
	return cmp.Or(v.Vmname, v.Virtualmachineid)
}
