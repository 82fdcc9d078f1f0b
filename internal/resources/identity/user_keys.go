package identity

import (
	"context"
	"errors"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/listing"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
)

type userKeysModel struct {
	lifecycle.IDModel
	UserID      types.String `tfsdk:"user_id"`
	Rotation    types.String `tfsdk:"rotation"`
	StoreSecret types.Bool   `tfsdk:"store_secret_key"`
	APIKey      types.String `tfsdk:"api_key"`
	SecretKey   types.String `tfsdk:"secret_key"`
}

// keyPair is a user's pair. Only a search knows the user's name.
type keyPair struct {
	user api.Named
	keys *cloudstack.GetUserKeysResponse
}

var userKeys = &lifecycle.Definition[userKeysModel, keyPair]{
	Name:   "user_keys",
	Schema: userKeysSchema,
	Arguments: args.Table{
		"user_id":          {Edit: args.Replaces},
		"rotation":         {Edit: args.Local},
		"store_secret_key": {Edit: args.Local},
	},
	// The plan asks for the command that revokes a pair, which depends on the release.
	Commands: kit.Commands{Create: []string{"registerUserKeys"}, Edit: map[string][]string{"registerUserKeys": {"rotation"}}},
	Create: func(ctx context.Context, o *kit.Operation, m *userKeysModel) (*api.Creation[keyPair], error) {
		if hasOnlyPair(ctx, o, m.UserID) != nil {
			return nil, errs.OnAttribute("user_id", errors.New("the user has API keys, which new ones would revoke. "+importKeys))
		}
		pair, err := generateKeys(ctx, o, m)
		if err != nil && !mayHaveReplacedKeys(ctx, o, err) {
			return nil, err
		}
		return api.Begun(pair.user.ID, func(context.Context) (*keyPair, error) { return pair, err }), nil
	},
	Find:        findKeys,
	FromAPI:     (*userKeysModel).fromAPI,
	Update:      rotateKeys,
	Delete:      revokeKeys,
	Plan:        planUserKeys,
	PlanDestroy: func(ctx context.Context, p *planning.Planner[userKeysModel]) { checkRevocation(ctx, p, false) },
	Search:      searchKeys,
	Narrows:     listing.WithinAccount,
	Label:       func(pair *keyPair) string { return pair.user.Name },
}

// searchKeys lists the pair that an import would take, for each user whose keys the caller may read.
func searchKeys(ctx context.Context, o *kit.Operation, s api.Search) (found []*keyPair, _ error) {
	users, err := searchUsers(ctx, o, s)
	if err != nil {
		return nil, err
	}
	for _, u := range users {
		switch keys, err := o.Client.Identity.UserKeys(ctx, u.Id); {
		case err == nil:
			found = append(found, &keyPair{api.Named{ID: u.Id, Name: u.Username}, keys})
		case !api.IsNotFound(err) && !api.IsDefinite(err):
			return nil, err
		}
	}
	return found, nil
}

func userKeysSchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "A pair of API keys for a user. Up to CloudStack 4.22 a user has one pair, so this resource cannot be created for a user who" +
			" already has keys. Import them instead. From 4.23 it adds a pair, and leaves the user's others alone; an import takes the newest." +
			" Destroying it revokes the pair. The ephemeral resource of the same name reads the secret without keeping it.",
		Attributes: map[string]schema.Attribute{
			"id":      attrs.Computed("The user's ID."),
			"user_id": attrs.RequiredID("The ID of the user. Up to CloudStack 4.22, that must not be the provider's own."),
			"rotation": attrs.Optional("Any text. An edit generates a new pair, and the old one stops working at once." +
				" The value that you set in the first apply after an import keeps the imported pair."),
			"store_secret_key": attrs.BoolWithDefault("Whether `secret_key` is kept in state. Defaults to false.", false),
			"api_key":          attrs.Sensitive(attrs.Computed("The API key.")),
			"secret_key":       attrs.Sensitive(attrs.Computed("The secret key, or null without `store_secret_key`.")),
		},
	}
}

func (m *userKeysModel) fromAPI(pair *keyPair) {
	m.ID, m.UserID = types.StringValue(pair.user.ID), types.StringValue(pair.user.ID)
	m.APIKey, m.SecretKey, m.StoreSecret = types.StringValue(pair.keys.Apikey), types.StringNull(), types.BoolValue(m.StoreSecret.ValueBool())
	if m.StoreSecret.ValueBool() {
		m.SecretKey = types.StringValue(pair.keys.Secretkey)
	}
}

var errOwnKeys = errs.OnAttribute("user_id", errors.New("these are the keys that the provider signs with, so changing them would lock it out."+
	" Manage them with another user's keys, or take the resource out of state"))

// rotatesFor does not count the first `rotation` of an imported pair, which may be in use.
func (m *userKeysModel) rotatesFor(ctx context.Context, o *kit.Operation, plan *userKeysModel) bool {
	return values.HasChange(m.Rotation, plan.Rotation) && (values.IsSet(m.Rotation) || !o.Imported(ctx))
}

func planUserKeys(ctx context.Context, p *planning.Planner[userKeysModel]) {
	prior, plan := &p.Prior, &p.Plan
	rotates := !p.Creating && prior.rotatesFor(ctx, p.Operation, plan)
	if rotates {
		plan.APIKey = types.StringUnknown()
	}
	if plan.StoreSecret.Equal(types.BoolValue(false)) {
		plan.SecretKey = types.StringNull()
	} else if rotates || prior.SecretKey.IsNull() {
		plan.SecretKey = types.StringUnknown()
	}
	if rotates || p.Replacing() {
		checkRevocation(ctx, p, !p.Replacing())
	}
	if p.Creating || p.Replacing() {
		checkNewPair(ctx, p)
	}
}

// checkRevocation refuses to end the provider's own pair, or any without the command for it. Where a user has one pair, a rotation needs none.
func checkRevocation(ctx context.Context, p *planning.Planner[userKeysModel], rotates bool) {
	if p.Client.Identity.SignsWith(p.Prior.APIKey.ValueString()) {
		p.AddError(errOwnKeys)
	}
	switch several, err := p.Client.Identity.AddsKeyPairs(ctx); {
	case several:
		p.RequireCommand(ctx, p.Diagnostics, path.Empty(), "deleteUserKeys")
	case err == nil && !rotates:
		p.RequireCommand(ctx, p.Diagnostics, path.Empty(), "updateUser")
	}
}

const importKeys = "Import them instead; a later edit of `rotation` replaces them"

// hasOnlyPair returns the pair that a new one would revoke, on a server that keeps only one.
func hasOnlyPair(ctx context.Context, o *kit.Operation, userID types.String) *cloudstack.GetUserKeysResponse {
	if several, _ := o.Client.Identity.AddsKeyPairs(ctx); several || !values.IsKnown(userID) {
		return nil
	}
	if held, err := o.Client.Identity.UserKeys(ctx, userID.ValueString()); err == nil {
		return held
	}
	return nil
}

// checkNewPair only warns of a pair in the way, since the plan of a tainted resource cannot tell that it is the one to be destroyed first.
func checkNewPair(ctx context.Context, p *planning.Planner[userKeysModel]) {
	switch held := hasOnlyPair(ctx, p.Operation, p.Plan.UserID); {
	case held == nil:
	case p.Client.Identity.SignsWith(held.Apikey):
		p.AddError(errOwnKeys)
	default:
		p.Warn("User "+p.Plan.UserID.ValueString()+" has API keys", "The apply fails unless this plan destroys them first. "+importKeys+".")
	}
}

func generateKeys(ctx context.Context, o *kit.Operation, m *userKeysModel) (*keyPair, error) {
	keys, err := o.Client.Identity.GenerateUserKeys(ctx, m.UserID.ValueString())
	return &keyPair{api.Named{ID: m.UserID.ValueString()}, keys}, err
}

// findKeys follows the pair by its API key. Until state has one, it takes the user's newest.
func findKeys(ctx context.Context, o *kit.Operation, m *userKeysModel) (_ *keyPair, err error) {
	pair := &keyPair{user: api.Named{ID: m.ID.ValueString()}}
	if values.IsSet(m.APIKey) {
		pair.keys, err = o.Client.Identity.UserKeysWith(ctx, pair.user.ID, m.APIKey.ValueString())
	} else {
		pair.keys, err = o.Client.Identity.UserKeys(ctx, pair.user.ID)
	}
	return pair, err
}

func rotateKeys(ctx context.Context, o *kit.Operation, m, plan *userKeysModel) error {
	if m.StoreSecret = plan.StoreSecret; !m.rotatesFor(ctx, o, plan) {
		return nil
	}
	several, err := o.Client.Identity.AddsKeyPairs(ctx)
	if several {
		// The old pair goes first, so that no failure leaves one that works and is not in state.
		err = revokeKeys(ctx, o, m)
	}
	if err != nil && !api.IsNotFound(err) {
		return err
	}
	pair, err := generateKeys(ctx, o, m)
	if err == nil {
		m.fromAPI(pair)
	} else if mayHaveReplacedKeys(ctx, o, err) {
		m.APIKey, m.SecretKey = types.StringNull(), types.StringNull()
	}
	return err
}

// mayHaveReplacedKeys reports a lost answer on a server that keeps one pair for a user. Whichever pair that has now is ours.
func mayHaveReplacedKeys(ctx context.Context, o *kit.Operation, failure error) bool {
	several, err := o.Client.Identity.AddsKeyPairs(context.WithoutCancel(ctx))
	return !api.IsDefinite(failure) && !several && err == nil
}

func revokeKeys(ctx context.Context, o *kit.Operation, m *userKeysModel) error {
	return o.Client.Identity.RevokeUserKeys(ctx, m.ID.ValueString(), m.APIKey.ValueString())
}
