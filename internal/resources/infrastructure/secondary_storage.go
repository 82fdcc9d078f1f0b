package infrastructure

import (
	"cmp"
	"context"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/modify"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
)

type imageStoreResource struct{ kit.Resource }

var (
	_ kit.NativeResource              = (*imageStoreResource)(nil)
	_ resource.ResourceWithModifyPlan = (*imageStoreResource)(nil)
)

// NewSecondaryStorage returns the cloudstack_secondary_storage resource.
func NewSecondaryStorage() resource.Resource {
	return &imageStoreResource{kit.Resource{Name: "secondary_storage"}}
}

type imageStoreModel struct {
	kit.TimeoutsModel
	ID          types.String `tfsdk:"id"`
	Name        types.String `tfsdk:"name"`
	Provider    types.String `tfsdk:"storage_provider"`
	URL         types.String `tfsdk:"url"`
	ZoneID      types.String `tfsdk:"zone_id"`
	Credentials types.String `tfsdk:"credentials_wo"`
}

func (r *imageStoreResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "Secondary storage, for templates, ISOs and snapshots. The server refuses to remove one that holds a tenant's.\n\n" +
			"Give a zone's first NFS store `depends_on` its clusters. The server puts the system VM template there only once, for the hypervisors that the zone has by then.",
		Attributes: map[string]schema.Attribute{
			"id":   attrs.ID(),
			"name": attrs.OptionalComputed("The name, unique in the cloud. Defaults to the URL." + kit.Fixed),
			"storage_provider": attrs.RequiresReplace(attrs.WithPlanModifiers(
				attrs.Required("The driver, such as `NFS`. All of a cloud's stores have the same one.", validate.NotEmpty), modify.IgnoreCase)),
			"url":            attrs.OptionalComputed("Where the storage is, such as `nfs://10.0.0.5/export/secondary`. Changing it forces a replacement." + urlNote),
			"credentials_wo": credentials(),
			"zone_id":        fixedID("The ID of the zone."),
		},
		Blocks: map[string]schema.Block{"timeouts": attrs.Timeouts(ctx)},
	}
}

// fromAPI keeps the URL, from which the server strips credentials.
func (m *imageStoreModel) fromAPI(s *cloudstack.ImageStore) {
	m.ID, m.Name, m.Provider = types.StringValue(s.Id), types.StringValue(s.Name), values.Stable(m.Provider, s.Providername)
	m.URL, m.ZoneID = values.Stable(m.URL, s.Url), values.Stable(m.ZoneID, s.Zoneid)
}

func (r *imageStoreResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	p := kit.NewPlanner[imageStoreModel](ctx, r.Provider, req, resp)
	if p == nil || p.Creating && p.AddError(checkNoPassword(p.Config.URL)) {
		return
	}
	if p.RequiresReplaceIf(values.HasChange(p.Prior.URL, p.Plan.URL) && !dropsPassword(p.Prior.URL, p.Plan.URL), "url"); !p.Replacing() {
		kit.KeepFixed(&resp.Diagnostics, "name", p.Prior.Name, &p.Plan.Name)
		p.Save(ctx)
	}
}

func (r *imageStoreResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	kit.RunCreate(ctx, &r.Resource, req, resp, func(ctx context.Context, m *imageStoreModel) error {
		err := r.create(ctx, m, withCredentials(m.URL, kit.Argument[types.String](ctx, req.Config, &resp.Diagnostics, "credentials_wo")))
		if err == nil && values.IsSet(m.ZoneID) && strings.EqualFold(m.Provider.ValueString(), "NFS") {
			if has, err := r.Client.Infrastructure.ZoneHasCluster(ctx, m.ZoneID.ValueString()); err == nil && !has {
				resp.Diagnostics.AddWarning("Zone "+m.ZoneID.ValueString()+" has no cluster yet", "So the server has put no system VM template on this store,"+
					" and no instance can start without one. Unless you have seeded the export, replace the store once the zone has its clusters.")
			}
		}
		return err
	}, r.read)
}

func (r *imageStoreResource) create(ctx context.Context, m *imageStoreModel, url string) error {
	p := &cloudstack.AddImageStoreParams{}
	p.SetProvider(m.Provider.ValueString())
	// The server's own default would hold the credentials.
	values.SetNonEmpty(cmp.Or(m.Name.ValueString(), m.URL.ValueString()), p.SetName)
	values.SetNonEmpty(url, p.SetUrl)
	values.SetString(m.ZoneID, p.SetZoneid)
	creation, err := r.Client.Infrastructure.AddImageStore(ctx, p)
	_, err = kit.WaitForCreate(ctx, &m.ID, creation, err)
	return kit.AdviseImport("name", err)
}

func (r *imageStoreResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	kit.RunRead(ctx, &r.Resource, req, resp, r.read)
}

func (r *imageStoreResource) read(ctx context.Context, m *imageStoreModel) error {
	held, err := r.Client.Infrastructure.ImageStore(ctx, m.ID.ValueString())
	if err == nil {
		m.fromAPI(held)
	}
	return err
}

func (r *imageStoreResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	kit.RunUpdate(ctx, &r.Resource, req, resp, kit.NoUpdate[imageStoreModel], r.read)
}

func (r *imageStoreResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	kit.RunDelete(ctx, &r.Resource, req, resp, func(ctx context.Context, m *imageStoreModel) error {
		return r.Client.Infrastructure.DeleteImageStore(ctx, m.ID.ValueString(), m.ZoneID.ValueString())
	})
}
