package compute

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/modify"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/sdkv2"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/compute"
	"terraform-provider-cloudstack/internal/service/core"
)

type keyPairModel struct {
	lifecycle.IDModel
	traits.OwnerModel
	Name        types.String `tfsdk:"name"`
	PublicKey   types.String `tfsdk:"public_key"`
	PrivateKey  types.String `tfsdk:"private_key"`
	Fingerprint types.String `tfsdk:"fingerprint"`
	UUID        types.String `tfsdk:"uuid"`
}

var keyPair = &lifecycle.Definition[keyPairModel, cloudstack.SSHKeyPair]{
	Name:      "ssh_keypair",
	Schema:    keyPairSchema,
	Arguments: args.Table{"name": {Edit: args.Replaces}, "public_key": {Edit: args.Decided, Unreported: true}},
	Commands: kit.Commands{
		Create: []string{"listSSHKeyPairs"}, Delete: []string{"deleteSSHKeyPair"},
		With:    map[string][]string{"registerSSHKeyPair": {"public_key"}},
		Without: map[string][]string{"createSSHKeyPair": {"public_key"}},
	},
	Owner: func(pair *cloudstack.SSHKeyPair) traits.Holder {
		return traits.Holder{ProjectID: pair.Projectid, Project: pair.Project, Account: pair.Account, DomainID: pair.Domainid}
	},
	ReferredToAs: compute.KeyPairKind,
	Create:       createKeyPair,
	Find:         findKeyPair,
	FromAPI:      (*keyPairModel).fromAPI,
	// This needs the account, which an import learns only after FromAPI.
	Complete: func(_ context.Context, _ *kit.Operation, m *keyPairModel, pair *cloudstack.SSHKeyPair) error {
		m.recordUUID(pair)
		return nil
	},
	Delete: func(ctx context.Context, o *kit.Operation, m *keyPairModel) error {
		pair, err := findKeyPair(ctx, o, m)
		if err != nil {
			return err
		}
		return o.Client.Compute.DeleteKeyPair(ctx, pair)
	},
	Plan: planKeyPair,
	Users: &lifecycle.Users[keyPairModel]{
		Find: func(ctx context.Context, o *kit.Operation, m *keyPairModel) []string {
			return o.Client.Compute.KeyPairUsers(ctx, m.Project.ValueString(), m.Name.ValueString())
		},
		Consequence: "They keep the old key until their `keypair` names the new pair, which restarts them.",
	},
	Search: func(ctx context.Context, o *kit.Operation, s api.Search) ([]*cloudstack.SSHKeyPair, error) {
		// The resource's ID is the pair's name.
		if s.ID != "" && !api.IsID(s.ID) {
			s.ID, s.Name = "", s.ID
		}
		return o.Client.Compute.SearchKeyPairs(ctx, s)
	},
	Import:   importKeyPair,
	Identity: &lifecycle.Identity[keyPairModel, cloudstack.SSHKeyPair]{Attributes: keyPairIdentityAttributes, Set: identifyKeyPair},
}

func keyPairSchema() schema.Schema {
	publicKey := sdkv2.Optional("The public key, in OpenSSH form. When it is omitted or `\"\"`, the server generates a pair."+
		" Another key forces a replacement. While instances use the pair, its `name` must change too. Removing it is an error.", isPublicKey)
	return schema.Schema{
		MarkdownDescription: "An SSH key pair for instances: a public key of your own, or an RSA pair that the server generates.",
		Attributes: map[string]schema.Attribute{
			"id":          attrs.Computed("Name of the pair."),
			"name":        attrs.Required("Name of the pair, unique in the account or project.", validate.NotEmpty),
			"public_key":  attrs.WithPlanModifiers(publicKey, modify.UseStateIfEquivalent("The comment and white space do not matter.", sameKey)),
			"private_key": attrs.Sensitive(attrs.Computed("The private key of a generated pair. It is kept in state, and an import cannot recover it.")),
			"uuid":        attrs.Computed("CloudStack's own ID of the pair. It is set only for a pair that belongs to another account."),
			"fingerprint": attrs.Computed("The public key's fingerprint."),
		},
	}
}

func (m *keyPairModel) fromAPI(pair *cloudstack.SSHKeyPair) {
	m.ID, m.Name = values.StringIgnoreCase(m.ID, pair.Name), values.StringIgnoreCase(m.Name, pair.Name)
	m.Fingerprint = types.StringValue(pair.Fingerprint)
}

// recordUUID lets another account's pair be found after that account is renamed.
func (m *keyPairModel) recordUUID(pair *cloudstack.SSHKeyPair) {
	if values.IsSet(m.Account) {
		m.UUID = values.String(m.UUID, pair.Id)
	}
}

func createKeyPair(ctx context.Context, o *kit.Operation, m *keyPairModel) (*api.Creation[cloudstack.SSHKeyPair], error) {
	creation, err := o.Client.Compute.CreateKeyPair(ctx, o.Owner, m.Name.ValueString(), m.PublicKey.ValueString())
	if err != nil {
		return nil, err
	}
	return api.Begun(m.Name.ValueString(), func(ctx context.Context) (*cloudstack.SSHKeyPair, error) {
		made, err := creation.Wait(ctx)
		if err != nil {
			return nil, err
		}
		m.PrivateKey = values.String(m.PrivateKey, made.PrivateKey)
		// The identity needs the project, whether or not the reply names it.
		made.Projectid = o.Owner.ProjectID
		return &made.SSHKeyPair, nil
	}), nil
}

func findKeyPair(ctx context.Context, o *kit.Operation, m *keyPairModel) (*cloudstack.SSHKeyPair, error) {
	if values.IsSet(m.UUID) {
		pair, err := o.Client.Compute.KeyPairByID(ctx, m.UUID.ValueString())
		if api.IsNotFound(err) {
			err = &api.NotFoundError{Kind: "key pair", ID: m.ID.ValueString()}
		}
		return pair, err
	}
	if values.IsSet(m.Account) {
		return o.Client.Compute.KeyPairOf(ctx, m.Named(), m.ID.ValueString())
	}
	return o.Client.Compute.KeyPair(ctx, m.Project.ValueString(), m.ID.ValueString(), m.Fingerprint.ValueString())
}

// planKeyPair judges keys by the server's fingerprint. That spares an imported
// pair, and replaces one that was swapped elsewhere under the same name.
func planKeyPair(ctx context.Context, p *planning.Planner[keyPairModel]) {
	if old := p.Predecessor(ctx, p.Prior.ID, p.Prior.Project); old != nil {
		refuseSilentRotation(ctx, p, old)
	}
	prior, plan := &p.Prior, &p.Plan
	wanted := cmp.Or(plan.PublicKey.ValueString(), publicHalf(prior.PrivateKey.ValueString()))
	held, sure := hasFingerprint(wanted, prior.Fingerprint.ValueString())
	switch {
	case values.IsSet(prior.PublicKey) && p.Config.PublicKey.IsNull() && !p.Replacing():
		p.AddError(errs.OnAttribute("public_key", errors.New("`public_key` cannot be removed, since the server generates a key only for a new pair."+
			" Put it back to keep the pair, or set it to \"\" to replace the pair with a generated one")))
	case values.HasChange(prior.PublicKey, plan.PublicKey):
		p.RequiresReplaceIf(!held || !values.IsSet(plan.PublicKey), "public_key")
	case sure && !held:
		plan.Fingerprint = types.StringUnknown()
		p.RequiresReplaceIf(true, "fingerprint")
	}
}

// refuseSilentRotation refuses a new key under the name that instances have, since no plan of theirs would show it, and they would keep the old one.
func refuseSilentRotation(ctx context.Context, p *planning.Planner[keyPairModel], old *planning.Predecessor) {
	if !strings.EqualFold(p.Plan.Name.ValueString(), old.ID) || !strings.EqualFold(p.Plan.Project.ValueString(), old.Project) && !p.Plan.Project.IsUnknown() {
		return
	}
	held, err := findKeyPair(ctx, p.Operation, &keyPairModel{
		IDModel: lifecycle.IDModel{ID: p.Plan.Name}, OwnerModel: traits.OwnerModel{Project: types.StringValue(old.Project), AccountModel: p.Plan.AccountModel},
	})
	if err != nil {
		return
	}
	if same, _ := hasFingerprint(p.Plan.PublicKey.ValueString(), held.Fingerprint); same {
		return
	}
	if users := p.Client.Compute.KeyPairUsers(ctx, old.Project, old.ID); len(users) > 0 {
		p.AddError(errs.OnAttribute("name", fmt.Errorf("a new key under the same name would not reach %s, where the old key would go on working."+
			" Change `name` together with the key, and refer to it in their `keypair`", core.Enumerate(users))))
	}
}
