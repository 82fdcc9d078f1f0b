package compute

import (
	"cmp"
	"context"

	"terraform-provider-cloudstack/internal/kit/sdkv2"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/modify"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
)

type keyPairResource struct{ kit.Resource }

var (
	_ kit.NativeResource              = (*keyPairResource)(nil)
	_ resource.ResourceWithModifyPlan = (*keyPairResource)(nil)
)

// NewSSHKeyPair returns the cloudstack_ssh_keypair resource.
func NewSSHKeyPair() resource.Resource {
	return &keyPairResource{kit.Resource{Name: "ssh_keypair"}}
}

type keyPairModel struct {
	ID          types.String `tfsdk:"id"`
	Name        types.String `tfsdk:"name"`
	PublicKey   types.String `tfsdk:"public_key"`
	PrivateKey  types.String `tfsdk:"private_key"`
	Fingerprint types.String `tfsdk:"fingerprint"`
	UUID        types.String `tfsdk:"uuid"`
	Project     types.String `tfsdk:"project"`
	kit.AccountModel
}

func (r *keyPairResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	privateKey := attrs.Computed("The private key of a generated pair. It is kept in state, and an import cannot recover it.")
	privateKey.Sensitive = true
	resp.Schema = schema.Schema{
		MarkdownDescription: "An SSH key pair for instances: a public key of your own, or an RSA pair that the server generates.",
		Attributes: map[string]schema.Attribute{
			"id":   attrs.Computed("The name."),
			"name": attrs.RequiresReplace(attrs.Required("The name, unique in the account or project.", validate.NotEmpty)),
			"public_key": attrs.WithPlanModifiers(sdkv2.Optional("The public key, in OpenSSH form. When omitted, the server generates a pair."+
				" Another key forces a replacement. The server never returns it, so the first apply after an import records it.", isPublicKey),
				modify.UseStateIfEquivalent("The comment and white space do not matter.", sameKey)),
			"private_key": privateKey,
			"uuid":        attrs.Computed("The server's ID of a pair that is another account's."),
			"fingerprint": attrs.Computed("The public key's fingerprint."),
			"project":     attrs.Project(),
			"account":     attrs.Account(),
			"domain_id":   attrs.DomainID(),
		},
	}
}

func (m *keyPairModel) fromAPI(pair *cloudstack.SSHKeyPair) {
	m.ID, m.Name, m.Fingerprint = values.StringIgnoreCase(m.ID, pair.Name), values.StringIgnoreCase(m.Name, pair.Name), types.StringValue(pair.Fingerprint)
	m.Project = values.StableNameOrID(m.Project, api.Named{ID: pair.Projectid, Name: pair.Project})
	if values.IsSet(m.Account) {
		m.UUID = types.StringValue(pair.Id)
	}
}

func (r *keyPairResource) pair(ctx context.Context, m *keyPairModel) (*cloudstack.SSHKeyPair, error) {
	if values.IsSet(m.UUID) {
		pair, err := r.Client.Compute.KeyPairByID(ctx, m.UUID.ValueString())
		if api.IsNotFound(err) {
			err = &api.NotFoundError{Kind: "key pair", ID: m.ID.ValueString()}
		}
		return pair, err
	}
	if values.IsSet(m.Account) {
		return r.Client.Compute.KeyPairOf(ctx, m.Named(), m.ID.ValueString())
	}
	return r.Client.Compute.KeyPair(ctx, m.Project.ValueString(), m.ID.ValueString(), m.Fingerprint.ValueString())
}

// ModifyPlan judges keys by the server's fingerprint. That spares an imported
// pair, and replaces one that was swapped elsewhere under the same name.
func (r *keyPairResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	p := kit.NewPlanner[keyPairModel](ctx, r.Provider, req, resp)
	if p == nil {
		return
	}
	prior, plan := &p.Prior, &p.Plan
	current := kit.Lookup[cloudstack.SSHKeyPair](func() (*cloudstack.SSHKeyPair, error) { return r.pair(ctx, prior) })
	p.Project(prior.Project, &plan.Project, p.Config.Project, current.Field(func(k *cloudstack.SSHKeyPair) (string, string) { return k.Projectid, k.Project }))
	p.Account(ctx, p.Config.AccountModel, prior.AccountModel, plan.AccountModel, p.Config.Project, &plan.Project, current.Field(func(k *cloudstack.SSHKeyPair) (string, string) { return k.Domainid, k.Account }))
	wanted := cmp.Or(plan.PublicKey.ValueString(), publicHalf(prior.PrivateKey.ValueString()))
	held, sure := hasFingerprint(wanted, prior.Fingerprint.ValueString())
	if values.HasChange(prior.PublicKey, plan.PublicKey) {
		p.RequiresReplaceIf(!held || !values.IsSet(plan.PublicKey), "public_key")
	} else if sure && !held {
		plan.Fingerprint = types.StringUnknown()
		p.RequiresReplaceIf(true, "fingerprint")
	}
	if p.Replacing() {
		p.WarnIfUnresolved(ctx, "project", plan.Project, r.Client.ProjectID)
		p.WarnIfUsed("Key pair "+prior.Name.String(), r.Client.Compute.KeyPairUsers(ctx, prior.Project.ValueString(), prior.Name.ValueString()),
			"They keep the old key for as long as they name the pair as they do now. To rotate it, give the new pair another name"+
				" and refer to that in their `keypair`, which restarts them.")
	}
	p.Save(ctx)
}

func (r *keyPairResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	kit.RunCreate(ctx, &r.Resource, req, resp, func(ctx context.Context, m *keyPairModel) error {
		projectID, err := kit.Resolve(ctx, "project", m.Project, r.Client.ProjectID, nil)
		if err == nil {
			err = r.create(ctx, m, projectID)
		}
		if values.IsKnown(m.ID) {
			resp.Diagnostics.Append(m.identify(ctx, resp.Identity, projectID)...)
		}
		return err
	}, r.reader(resp.Identity, &resp.Diagnostics))
}

func (r *keyPairResource) create(ctx context.Context, m *keyPairModel, projectID string) error {
	creation, err := r.Client.Compute.CreateKeyPair(ctx, cmp.Or(m.Named(), api.Owner{ProjectID: projectID}), m.Name.ValueString(), m.PublicKey.ValueString())
	if err != nil {
		return err
	}
	m.ID = m.Name
	made, err := creation.Wait(ctx)
	if err != nil {
		return err
	}
	m.Fingerprint, m.PrivateKey = types.StringValue(made.Fingerprint), values.String(m.PrivateKey, made.PrivateKey)
	return nil
}

func (r *keyPairResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	kit.RunRead(ctx, &r.Resource, req, resp, r.reader(resp.Identity, &resp.Diagnostics))
}

// reader returns a read that also completes the identity.
func (r *keyPairResource) reader(identity *tfsdk.ResourceIdentity, diags *diag.Diagnostics) func(context.Context, *keyPairModel) error {
	return func(ctx context.Context, m *keyPairModel) error {
		pair, err := r.pair(ctx, m)
		if err == nil {
			m.fromAPI(pair)
			diags.Append(m.identify(ctx, identity, pair.Projectid)...)
		}
		return err
	}
}

// Update only records an imported pair's public key, or a project's new name.
func (r *keyPairResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	var m keyPairModel
	if errs.Append(&resp.Diagnostics, req.Plan.Get(ctx, &m)) {
		return
	}
	// State from 0.6.0 has no identity yet, and one without its project could never be mended.
	pair, err := r.pair(ctx, &m)
	if !errs.Add(&resp.Diagnostics, "Cannot update cloudstack_ssh_keypair", err) {
		resp.Diagnostics.Append(m.identify(ctx, resp.Identity, pair.Projectid)...)
		r.FinishUpdate(ctx, req, resp, &m, nil)
	}
}

func (r *keyPairResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	kit.RunDelete(ctx, &r.Resource, req, resp, func(ctx context.Context, m *keyPairModel) error {
		pair, err := r.pair(ctx, m)
		if err != nil {
			return err
		}
		return r.Client.Compute.DeleteKeyPair(ctx, pair)
	})
}
