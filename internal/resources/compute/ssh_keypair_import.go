package compute

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/identityschema"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
)

type keyPairIdentity struct {
	ID      types.String `tfsdk:"id"`
	Project types.String `tfsdk:"project"`
	kit.AccountModel
}

// IdentitySchema adds the project, because a name is unique only within one.
func (r *keyPairResource) IdentitySchema(_ context.Context, _ resource.IdentitySchemaRequest, resp *resource.IdentitySchemaResponse) {
	resp.IdentitySchema = identityschema.Schema{Attributes: map[string]identityschema.Attribute{
		"id":        identityschema.StringAttribute{RequiredForImport: true, Description: "The pair's name."},
		"project":   identityschema.StringAttribute{OptionalForImport: true, Description: "The ID of the owning project. An import also takes its name."},
		"account":   identityschema.StringAttribute{OptionalForImport: true, Description: "The account that the pair was made for, by its name at that time."},
		"domain_id": identityschema.StringAttribute{OptionalForImport: true, Description: "The ID of that account's domain."},
	}}
}

// identify uses the project's ID, and the account that it first had, since an identity must survive a rename.
func (m *keyPairModel) identify(ctx context.Context, identity *tfsdk.ResourceIdentity, projectID string) diag.Diagnostics {
	var held keyPairIdentity
	if identity.Raw.IsNull() || identity.Get(ctx, &held).HasError() || held.ID.IsNull() {
		held.Account, held.DomainID = values.String(held.Account, m.Named().Account), values.String(held.DomainID, m.Named().DomainID)
	}
	held.ID, held.Project = m.ID, values.String(types.StringNull(), projectID)
	return identity.Set(ctx, held)
}

// ImportState takes an identity, a name, project/name or domain ID/account/name.
func (r *keyPairResource) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	wanted := keyPairIdentity{ID: types.StringValue(req.ID)}
	if req.ID == "" && req.Identity != nil && errs.Append(&resp.Diagnostics, req.Identity.Get(ctx, &wanted)) {
		return
	}
	if parts := strings.SplitN(req.ID, "/", 3); len(parts) == 3 && api.IsID(parts[0]) {
		wanted = keyPairIdentity{ID: types.StringValue(parts[2]), AccountModel: kit.AccountModel{DomainID: types.StringValue(parts[0]), Account: types.StringValue(parts[1])}}
	}
	pair, err := r.search(ctx, wanted)
	// A name may hold a slash, so it is split only if no pair has all of it.
	if project, name, split := strings.Cut(req.ID, "/"); split && api.IsNotFound(err) {
		pair, err = r.search(ctx, keyPairIdentity{ID: types.StringValue(name), Project: types.StringValue(project)})
	}
	if !errs.Add(&resp.Diagnostics, "Cannot import cloudstack_ssh_keypair", err) {
		m := keyPairModel{AccountModel: wanted.AccountModel}
		// An ID finds the project even where its name is ambiguous.
		if _, err := r.Client.ProjectID(ctx, pair.Project); err != nil {
			m.Project = types.StringValue(pair.Projectid)
		}
		m.fromAPI(pair)
		errs.Append(&resp.Diagnostics, resp.State.Set(ctx, &m), m.identify(ctx, resp.Identity, pair.Projectid))
	}
}

// search looks in the given account or project. Without one it tries the provider's, the caller's account, and then all projects.
func (r *keyPairResource) search(ctx context.Context, wanted keyPairIdentity) (*cloudstack.SSHKeyPair, error) {
	project, name := wanted.Project.ValueString(), wanted.ID.ValueString()
	if values.IsSet(wanted.Account) {
		return r.Client.Compute.KeyPairOf(ctx, wanted.Named(), name)
	}
	scopes := slices.Compact([]string{r.DefaultProject.ValueString(), "", api.AnyProject})
	if project != "" {
		scopes = []string{project}
	}
	for _, scope := range scopes {
		projectID, err := r.Client.ProjectID(ctx, scope)
		if err != nil {
			return nil, err
		}
		pairs, err := r.Client.Compute.KeyPairsNamed(ctx, projectID, name)
		switch {
		case err != nil:
			return nil, err
		case len(pairs) == 1:
			return pairs[0], nil
		case len(pairs) > 1:
			var choices []string
			for _, pair := range pairs {
				choices = append(choices, pair.Project+"/"+pair.Name)
			}
			return nil, fmt.Errorf("several projects have a key pair named %q; import one of %s", name, strings.Join(choices, ", "))
		}
	}
	return nil, &api.NotFoundError{Kind: "key pair", ID: name}
}
