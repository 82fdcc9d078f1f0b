package storage

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework/path"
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
	AutoMigrate      types.Bool   `tfsdk:"auto_migrate"`
	MinIOPS          types.Int64  `tfsdk:"min_iops"`
	MaxIOPS          types.Int64  `tfsdk:"max_iops"`
	StorageID        types.String `tfsdk:"storage_id"`
	State            types.String `tfsdk:"state"`
	Path             types.String `tfsdk:"path"`
	EncryptFormat    types.String `tfsdk:"encrypt_format"`
}

var (
	dataVolumeArguments = args.Table{
		"name":              {Edit: args.InPlace},
		"size":              {Edit: args.InPlace, Omitted: args.Planned},
		"shrink_ok":         {Edit: args.Local},
		"delete_protection": {Edit: args.InPlace, Default: types.BoolValue(false), Since: "4.20"},
		"auto_migrate":      {Edit: args.Local, Since: "4.20.1"},
		"min_iops":          {Edit: args.InPlace},
		"max_iops":          {Edit: args.InPlace},
		"storage_id":        {Edit: args.Fixed, Omitted: args.ServerChooses, Since: "4.22.1"},
	}
	volumeTags = &traits.Tagging[cloudstack.Volume]{Kind: "Volume", Of: func(v *cloudstack.Volume) []cloudstack.Tags { return v.Tags }}
)

const rootOnly = " CloudStack tells this only to root administrators."

const needsUpdateVolume = " needs the command `updateVolume`, which only root administrators have with the stock roles."

func dataVolumeSchema(description string, own map[string]schema.Attribute) schema.Schema {
	attributes := map[string]schema.Attribute{
		"name": attrs.Required("Name of the volume. Changing it"+needsUpdateVolume, validate.NotEmpty),
		"size": attrs.OptionalComputedInt64("The size in GiB. A custom offering needs it; with any other it defaults to the offering's,"+
			" and may be larger. It cannot be removed while the volume is larger than its offering says.", int64validator.AtLeast(1)),
		"shrink_ok": attrs.BoolWithDefault("Whether an edit may shrink the volume, which destroys the data beyond the new size."+
			" Defaults to `false`.", false),
		"delete_protection": attrs.OptionalComputedBool("Whether the server refuses to delete the volume. Setting it" + needsUpdateVolume),
		"auto_migrate": schema.BoolAttribute{
			MarkdownDescription: "Whether the server may move the volume to another pool, if its own has no room for a larger size.", Optional: true,
		},
		"min_iops": attrs.OptionalInt64("The IOPS that are guaranteed, on an offering with custom IOPS. Needs `max_iops`.",
			int64validator.AtLeast(1), int64validator.AlsoRequires(path.MatchRoot("max_iops"))),
		"max_iops": attrs.OptionalInt64("The limit on IOPS, on an offering with custom IOPS. Needs `min_iops`. Removing both lifts the limit.",
			int64validator.AtLeastSumOf(path.MatchRoot("min_iops")), int64validator.AlsoRequires(path.MatchRoot("min_iops"))),
		"storage_id": attrs.OptionalComputed("The ID of the storage pool that holds the volume. Only root administrators see it, and may name one for"+
			" an empty volume. By default the server chooses at the first attachment.", validate.ID),
		"state":          attrs.Computed("The volume's state, such as `Allocated` before its first attachment and `Ready` after it."),
		"path":           attrs.Computed("Where the volume is in its pool." + rootOnly),
		"encrypt_format": attrs.Computed("The format of the volume's encryption, if it has any." + rootOnly),
	}
	maps.Copy(attributes, transferableOwner())
	maps.Copy(attributes, own)
	return schema.Schema{MarkdownDescription: description, Attributes: attributes}
}

func (m *dataVolume) fromAPI(v *cloudstack.Volume) {
	m.ID, m.Name, m.Size = types.StringValue(v.Id), types.StringValue(v.Name), types.Int64Value(storage.GiB(v))
	m.ShrinkOK, m.DeleteProtection = values.Coalesce(m.ShrinkOK, types.BoolValue(false)), types.BoolValue(v.Deleteprotection)
	m.State, m.StorageID = types.StringValue(v.State), values.String(m.StorageID, v.Storageid)
	m.Path, m.EncryptFormat = values.String(m.Path, v.Path), values.String(m.EncryptFormat, v.Encryptformat)
	// IOPS that were never configured are the offering's, or somebody else's to choose.
	if !m.MaxIOPS.IsNull() {
		m.MinIOPS, m.MaxIOPS = types.Int64Value(v.Miniops), types.Int64Value(v.Maxiops)
	}
}

func volumeOwner(v *cloudstack.Volume) traits.Holder {
	return traits.Holder{ProjectID: v.Projectid, Project: v.Project, Account: v.Account, DomainID: v.Domainid}
}

// find refuses to import a root volume, which destroying the resource would erase.
func (m *dataVolume) find(ctx context.Context, o *kit.Operation) (*cloudstack.Volume, error) {
	m.recordEarlierSize(ctx, o)
	v, err := o.Client.Storage.OwnVolume(ctx, m.Project.ValueString(), m.ID.ValueString())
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
	values.SetInt(m.MinIOPS, p.SetMiniops)
	values.SetInt(m.MaxIOPS, p.SetMaxiops)
	if values.IsKnown(m.Size) {
		fixed, err := o.Client.Storage.FixedDiskSize(ctx, storage.VolumeShape{OfferingID: offeringID, GiB: m.Size.ValueInt64()})
		if err != nil {
			return nil, errs.OnAttribute("size", err)
		}
		if fixed == 0 {
			p.SetSize(m.Size.ValueInt64())
		}
	}
	creation, err := o.Client.Storage.CreateVolumeOnPool(ctx, p, m.StorageID.ValueString())
	if api.IsRefusal(err, "requires a custom size") {
		return nil, errs.OnAttribute("size", fmt.Errorf("%w. Set `size`", err))
	}
	return creation, err
}

// keep stores a step's result in the object, so that each step leaves there what the server holds afterwards.
func keep[T any](object *T) func(*T, error) error {
	return func(result *T, err error) error {
		if err == nil {
			*object = *result
		}
		return err
	}
}

func reshape(ctx context.Context, o *kit.Operation, v *cloudstack.Volume, m, plan *dataVolume, offeringID string) error {
	shape := storage.VolumeShape{OfferingID: offeringID, GiB: plan.Size.ValueInt64(), Migrate: plan.AutoMigrate.ValueBool()}
	err := keep(v)(o.Client.Storage.ReshapeVolume(ctx, v, shape, plan.ShrinkOK.ValueBool()))
	if err == nil && (!m.MaxIOPS.IsNull() || !plan.MaxIOPS.IsNull()) {
		err = errs.OnAttribute("max_iops", keep(v)(o.Client.Storage.SetVolumeIOPS(ctx, v, plan.MinIOPS.ValueInt64(), plan.MaxIOPS.ValueInt64())))
	}
	if err != nil {
		// It takes several steps, of which the first may have succeeded.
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
	v, err := o.Client.Storage.OwnVolume(ctx, m.Project.ValueString(), m.ID.ValueString())
	if err == nil && storage.Downloading(v) {
		// The server deletes no volume that it is still fetching.
		v, err = o.Client.Storage.DownloadedVolume(ctx, v.Projectid, v.Id)
	}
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

func (m *dataVolume) sameIOPS(other *dataVolume) bool {
	return m.MinIOPS.Equal(other.MinIOPS) && m.MaxIOPS.Equal(other.MaxIOPS)
}
