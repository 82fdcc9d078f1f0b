package identity

import (
	"context"
	"errors"

	"terraform-provider-cloudstack/internal/kit/sdkv2"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
)

type userKeysResource struct{ kit.Resource }

var (
	_ kit.NativeResource              = (*userKeysResource)(nil)
	_ resource.ResourceWithModifyPlan = (*userKeysResource)(nil)
)

// NewUserKeys returns the cloudstack_user_keys resource.
func NewUserKeys() resource.Resource {
	return &userKeysResource{kit.Resource{Name: "user_keys"}}
}

type userKeysModel struct {
	ID          types.String `tfsdk:"id"`
	UserID      types.String `tfsdk:"user_id"`
	Rotation    types.String `tfsdk:"rotation"`
	StoreSecret types.Bool   `tfsdk:"store_secret_key"`
	APIKey      types.String `tfsdk:"api_key"`
	SecretKey   types.String `tfsdk:"secret_key"`
}

func (r *userKeysResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "A pair of API keys for a user. Up to CloudStack 4.22 a user has one pair, so creating this revokes any that it had," +
			" and the plan warns of that. From 4.23 it adds a pair, and leaves the user's others alone; an import takes the newest." +
			" Destroying it revokes the pair. The ephemeral resource of the same name reads the secret without keeping it.",
		Attributes: map[string]schema.Attribute{
			"id":               attrs.Computed("The user's ID."),
			"user_id":          attrs.ParentID("The ID of the user. Up to CloudStack 4.22, that must not be the provider's own."),
			"rotation":         sdkv2.Optional("Any text. An edit generates a new pair, and the old one stops working at once."),
			"store_secret_key": attrs.BoolWithDefault("Whether `secret_key` is kept in state. Defaults to false.", false),
			"api_key":          attrs.Sensitive(attrs.Computed("The API key.")),
			"secret_key":       attrs.Sensitive(attrs.Computed("The secret key, or null without `store_secret_key`.")),
		},
	}
}

func (m *userKeysModel) fromAPI(keys *cloudstack.GetUserKeysResponse) {
	m.UserID, m.APIKey, m.SecretKey, m.StoreSecret = m.ID, types.StringValue(keys.Apikey), types.StringNull(), types.BoolValue(m.StoreSecret.ValueBool())
	if m.StoreSecret.ValueBool() {
		m.SecretKey = types.StringValue(keys.Secretkey)
	}
}

var errOwnKeys = errs.OnAttribute("user_id", errors.New("these are the keys that the provider signs with, so changing them would lock it out."+
	" Manage them with another user's keys, or take the resource out of state"))

func (r *userKeysResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	if p := kit.Destroying[userKeysModel](ctx, r.Provider, req, resp); p != nil {
		r.checkRevocation(ctx, p, false)
	}
	p := kit.NewPlanner[userKeysModel](ctx, r.Provider, req, resp)
	if p == nil {
		return
	}
	prior, plan := &p.Prior, &p.Plan
	rotates := !p.Creating && values.HasChange(prior.Rotation, plan.Rotation)
	if rotates {
		plan.APIKey = types.StringUnknown()
	}
	if plan.StoreSecret.Equal(types.BoolValue(false)) {
		plan.SecretKey = types.StringNull()
	} else if rotates || prior.SecretKey.IsNull() {
		plan.SecretKey = types.StringUnknown()
	}
	if rotates || p.Replacing() {
		r.checkRevocation(ctx, p, !p.Replacing())
	}
	if p.Creating || rotates || p.Replacing() {
		r.checkNewPair(ctx, p, rotates)
	}
	p.Save(ctx)
}

// checkRevocation refuses to end the provider's own pair, or any without the command for it. Where a user has one pair, a rotation needs none.
func (r *userKeysResource) checkRevocation(ctx context.Context, p *kit.Planner[userKeysModel], rotates bool) {
	if r.Client.Identity.SignsWith(p.Prior.APIKey.ValueString()) {
		p.AddError(errOwnKeys)
	}
	switch several, err := r.Client.Identity.AddsKeyPairs(ctx); {
	case several:
		p.RequireCommand(ctx, &p.Response.Diagnostics, path.Empty(), "deleteUserKeys")
	case err == nil && !rotates:
		p.RequireCommand(ctx, &p.Response.Diagnostics, path.Empty(), "updateUser")
	}
}

// checkNewPair warns of the pair that a new one revokes, on a server that keeps only one.
func (r *userKeysResource) checkNewPair(ctx context.Context, p *kit.Planner[userKeysModel], rotates bool) {
	if several, _ := r.Client.Identity.AddsKeyPairs(ctx); several || !values.IsKnown(p.Plan.UserID) || rotates && !p.Replacing() {
		return
	}
	if held, err := r.Client.Identity.UserKeys(ctx, p.Plan.UserID.ValueString()); err == nil && r.Client.Identity.SignsWith(held.Apikey) {
		p.AddError(errOwnKeys)
	} else if err == nil {
		p.Warn("The API keys of user "+p.Plan.UserID.ValueString()+" will be revoked", "It has a pair, which the new one replaces. To keep it, import it instead.")
	}
}

func (r *userKeysResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	kit.RunCreate(ctx, &r.Resource, req, resp, r.create, r.read)
}

func (r *userKeysResource) create(ctx context.Context, m *userKeysModel) error {
	keys, err := r.Client.Identity.GenerateUserKeys(ctx, m.UserID.ValueString())
	if err == nil {
		m.ID = m.UserID
		m.fromAPI(keys)
	}
	return err
}

func (r *userKeysResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	kit.RunRead(ctx, &r.Resource, req, resp, r.read)
}

// read follows the pair by its API key, which only an import lacks.
func (r *userKeysResource) read(ctx context.Context, m *userKeysModel) (err error) {
	var keys *cloudstack.GetUserKeysResponse
	if values.IsSet(m.APIKey) {
		keys, err = r.Client.Identity.UserKeysWith(ctx, m.ID.ValueString(), m.APIKey.ValueString())
	} else {
		keys, err = r.Client.Identity.UserKeys(ctx, m.ID.ValueString())
	}
	if err == nil {
		m.fromAPI(keys)
	}
	return err
}

func (r *userKeysResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	kit.RunUpdate(ctx, &r.Resource, req, resp, r.update, r.read)
}

func (r *userKeysResource) update(ctx context.Context, m, plan *userKeysModel) error {
	if m.StoreSecret = plan.StoreSecret; !values.HasChange(m.Rotation, plan.Rotation) {
		return nil
	}
	several, err := r.Client.Identity.AddsKeyPairs(ctx)
	if several {
		// The old pair goes first, so that no failure leaves one that works and is not in state.
		err = r.remove(ctx, m)
	}
	if err != nil && !api.IsNotFound(err) {
		return err
	}
	return r.create(ctx, m)
}

func (r *userKeysResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	kit.RunDelete(ctx, &r.Resource, req, resp, r.remove)
}

func (r *userKeysResource) remove(ctx context.Context, m *userKeysModel) error {
	return r.Client.Identity.RevokeUserKeys(ctx, m.ID.ValueString(), m.APIKey.ValueString())
}
