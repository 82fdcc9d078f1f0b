package infrastructure

import (
	"cmp"
	"context"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/listing"
	"terraform-provider-cloudstack/internal/kit/modify"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
)

type imageStoreModel struct {
	lifecycle.IDModel
	traits.TimeoutsModel
	detailsModel
	Name        types.String `tfsdk:"name"`
	Provider    types.String `tfsdk:"storage_provider"`
	URL         types.String `tfsdk:"url"`
	ZoneID      types.String `tfsdk:"zone_id"`
	Credentials types.String `tfsdk:"credentials_wo"`
	ReadOnly    types.Bool   `tfsdk:"read_only"`
}

var secondaryStorage = &lifecycle.Definition[imageStoreModel, cloudstack.ImageStore]{
	Name:   "secondary_storage",
	Schema: imageStoreSchema,
	Arguments: args.Join(detailArguments, args.Table{
		"name":             {Edit: args.Decided, Omitted: args.ServerChooses},
		"storage_provider": replaces,
		"url":              {Edit: args.Decided, Omitted: args.Planned},
		"credentials_wo":   {Edit: args.Decided},
		"zone_id":          {Edit: args.Replaces, Default: none},
		"read_only":        offByDefault,
	}),
	Commands: kit.Commands{
		Create: []string{"addImageStore", "listImageStores"}, Delete: []string{"deleteImageStore"},
		With: map[string][]string{"updateImageStore": {"read_only"}}, Edit: map[string][]string{"updateImageStore": {"name", "read_only"}},
	},
	Timeouts: traits.Timeouts{Create: slowStep},
	Plan:     planImageStore,
	Finish:   finishImageStore,
	Create:   createImageStore,
	Find: func(ctx context.Context, o *kit.Operation, m *imageStoreModel) (*cloudstack.ImageStore, error) {
		return o.Client.Infrastructure.ImageStore(ctx, m.ID.ValueString())
	},
	FromAPI: (*imageStoreModel).fromAPI,
	Update:  updateImageStore,
	Delete: func(ctx context.Context, o *kit.Operation, m *imageStoreModel) error {
		return o.Client.Infrastructure.DeleteImageStore(ctx, m.ID.ValueString(), m.ZoneID.ValueString())
	},
	Search: func(ctx context.Context, o *kit.Operation, s api.Search) ([]*cloudstack.ImageStore, error) {
		return o.Client.Infrastructure.SearchImageStores(ctx, s)
	},
	Narrows: listing.WithinZone,
}

// renamesStores is the first release that can.
const renamesStores = "4.19.1"

func imageStoreSchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "Secondary storage, for templates, ISOs and snapshots." +
			" CloudStack refuses to remove a store that still holds a tenant's templates, ISOs or snapshots.\n\n" +
			"Make a zone's first NFS store depend on the zone's clusters, with `depends_on`." +
			" The server puts the system VM template there only once, for the hypervisors that the zone has by then.",
		Attributes: map[string]schema.Attribute{
			"name": attrs.OptionalComputed("Name of the store, unique in the cloud. Defaults to the URL." +
				" From CloudStack " + renamesStores + " it can be changed in place. Before that, an edit changes nothing and gives a warning."),
			"read_only":  attrs.OptionalComputedBool("Whether the store takes no new templates, ISOs and snapshots."),
			"details":    details("`bucket` and `endpoint` for S3"),
			"details_wo": secretDetails(),
			"storage_provider": attrs.WithPlanModifiers(
				attrs.Required("The driver, such as `NFS`. All stores of a cloud must have the same driver.", validate.NotEmpty), modify.IgnoreCase),
			"url":            attrs.OptionalComputed("Where the storage is, such as `nfs://10.0.0.5/export/secondary`." + urlNote),
			"credentials_wo": credentials(),
			"zone_id":        optionalID("The ID of the zone."),
		},
	}
}

// fromAPI keeps the URL, from which the server strips credentials.
func (m *imageStoreModel) fromAPI(s *cloudstack.ImageStore) {
	m.ID, m.Name, m.Provider = types.StringValue(s.Id), types.StringValue(s.Name), values.Stable(m.Provider, s.Providername)
	m.URL, m.ZoneID = values.Stable(m.URL, s.Url), values.Stable(m.ZoneID, s.Zoneid)
	m.ReadOnly = types.BoolValue(s.Readonly)
}

func planImageStore(ctx context.Context, p *planning.Planner[imageStoreModel]) {
	if p.Creating {
		p.AddError(checkNoPassword(p.Config.URL))
	}
	p.RequiresReplaceIf(movesStorage(p.Prior.URL, p.Plan.URL), "url")
	if p.Creating || p.Replacing() || !values.IsSet(p.Plan.Name) || p.Plan.Name.Equal(p.Prior.Name) {
		return
	}
	if server, err := p.Client.Capabilities(ctx); err == nil && !server.AtLeast(renamesStores) {
		p.Diagnostics.AddAttributeWarning(path.Root("name"), "`name` stays "+p.Prior.Name.String(),
			"CloudStack renames a store only from "+renamesStores+". To get "+p.Plan.Name.String()+", replace the store with -replace.")
		p.Plan.Name = p.Prior.Name
	}
}

func finishImageStore(ctx context.Context, o *kit.Operation, m, plan *imageStoreModel, made *cloudstack.ImageStore) error {
	warnIfUnseeded(ctx, o, m)
	err := updateImageStore(ctx, o, m, &imageStoreModel{Name: m.Name, ReadOnly: plan.ReadOnly})
	made.Readonly = err == nil && plan.ReadOnly.ValueBool()
	return err
}

func updateImageStore(ctx context.Context, o *kit.Operation, m, plan *imageStoreModel) error {
	var edits values.Changes
	p := &cloudstack.UpdateImageStoreParams{}
	p.SetId(m.ID.ValueString())
	edits.String(m.Name, plan.Name, p.SetName)
	if edits.Bool(m.ReadOnly, plan.ReadOnly, p.SetReadonly); !edits.Any {
		return nil
	}
	return o.Client.Infrastructure.UpdateImageStore(ctx, p)
}

func warnIfUnseeded(ctx context.Context, o *kit.Operation, m *imageStoreModel) {
	if !values.IsSet(m.ZoneID) || !strings.EqualFold(m.Provider.ValueString(), "NFS") {
		return
	}
	if has, err := o.Client.Infrastructure.ZoneHasCluster(ctx, m.ZoneID.ValueString()); err == nil && !has {
		o.Diagnostics.AddWarning("Zone "+m.ZoneID.ValueString()+" has no cluster yet", "CloudStack has therefore put no system VM template on this store,"+
			" and no instance can start without one. Unless you have seeded the export, replace the store once the zone has its clusters.")
	}
}

func createImageStore(ctx context.Context, o *kit.Operation, m *imageStoreModel) (*api.Creation[cloudstack.ImageStore], error) {
	p := &cloudstack.AddImageStoreParams{}
	p.SetProvider(m.Provider.ValueString())
	// The server's own default would hold the credentials.
	values.SetNonEmpty(cmp.Or(m.Name.ValueString(), m.URL.ValueString()), p.SetName)
	values.SetNonEmpty(withCredentials(o, m.URL), p.SetUrl)
	values.SetString(m.ZoneID, p.SetZoneid)
	m.sendDetails(ctx, o, p.SetDetails)
	creation, err := o.Client.Infrastructure.AddImageStore(ctx, p)
	return creation, lifecycle.AdviseImport("name", err)
}
