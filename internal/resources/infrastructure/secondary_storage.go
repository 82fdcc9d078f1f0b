package infrastructure

import (
	"cmp"
	"context"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"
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
	Name        types.String `tfsdk:"name"`
	Provider    types.String `tfsdk:"storage_provider"`
	URL         types.String `tfsdk:"url"`
	ZoneID      types.String `tfsdk:"zone_id"`
	Credentials types.String `tfsdk:"credentials_wo"`
}

var secondaryStorage = &lifecycle.Definition[imageStoreModel, cloudstack.ImageStore]{
	Name:   "secondary_storage",
	Schema: imageStoreSchema,
	Arguments: args.Table{
		"name":             {Edit: args.Fixed, Omitted: args.ServerChooses},
		"storage_provider": replaces,
		"url":              {Edit: args.Decided, Omitted: args.Planned},
		"credentials_wo":   {Edit: args.Decided},
		"zone_id":          {Edit: args.Replaces, Default: none},
	},
	Commands: kit.Commands{Create: []string{"addImageStore", "listImageStores"}, Delete: []string{"deleteImageStore"}},
	Timeouts: traits.Timeouts{Create: slowStep},
	Plan:     planImageStore,
	Finish:   warnIfUnseeded,
	Create:   createImageStore,
	Find: func(ctx context.Context, o *kit.Operation, m *imageStoreModel) (*cloudstack.ImageStore, error) {
		return o.Client.Infrastructure.ImageStore(ctx, m.ID.ValueString())
	},
	FromAPI: (*imageStoreModel).fromAPI,
	Delete: func(ctx context.Context, o *kit.Operation, m *imageStoreModel) error {
		return o.Client.Infrastructure.DeleteImageStore(ctx, m.ID.ValueString(), m.ZoneID.ValueString())
	},
	Search: func(ctx context.Context, o *kit.Operation, s api.Search) ([]*cloudstack.ImageStore, error) {
		return o.Client.Infrastructure.SearchImageStores(ctx, s)
	},
	Narrows: listing.WithinZone,
}

func imageStoreSchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "Secondary storage, for templates, ISOs and snapshots." +
			" CloudStack refuses to remove a store that still holds a tenant's templates, ISOs or snapshots.\n\n" +
			"Make a zone's first NFS store depend on the zone's clusters, with `depends_on`." +
			" The server puts the system VM template there only once, for the hypervisors that the zone has by then.",
		Attributes: map[string]schema.Attribute{
			"name": attrs.OptionalComputed("Name of the store, unique in the cloud. Defaults to the URL."),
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
}

func planImageStore(_ context.Context, p *planning.Planner[imageStoreModel]) {
	if p.Creating {
		p.AddError(checkNoPassword(p.Config.URL))
	}
	p.RequiresReplaceIf(movesStorage(p.Prior.URL, p.Plan.URL), "url")
}

func warnIfUnseeded(ctx context.Context, o *kit.Operation, m, _ *imageStoreModel, _ *cloudstack.ImageStore) error {
	if !values.IsSet(m.ZoneID) || !strings.EqualFold(m.Provider.ValueString(), "NFS") {
		return nil
	}
	if has, err := o.Client.Infrastructure.ZoneHasCluster(ctx, m.ZoneID.ValueString()); err == nil && !has {
		o.Diagnostics.AddWarning("Zone "+m.ZoneID.ValueString()+" has no cluster yet", "CloudStack has therefore put no system VM template on this store,"+
			" and no instance can start without one. Unless you have seeded the export, replace the store once the zone has its clusters.")
	}
	return nil
}

func createImageStore(ctx context.Context, o *kit.Operation, m *imageStoreModel) (*api.Creation[cloudstack.ImageStore], error) {
	p := &cloudstack.AddImageStoreParams{}
	p.SetProvider(m.Provider.ValueString())
	// The server's own default would hold the credentials.
	values.SetNonEmpty(cmp.Or(m.Name.ValueString(), m.URL.ValueString()), p.SetName)
	values.SetNonEmpty(withCredentials(o, m.URL), p.SetUrl)
	values.SetString(m.ZoneID, p.SetZoneid)
	creation, err := o.Client.Infrastructure.AddImageStore(ctx, p)
	return creation, lifecycle.AdviseImport("name", err)
}
