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
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/compute"
)

type keyPairIdentity struct {
	ID      types.String `tfsdk:"id"`
	Project types.String `tfsdk:"project"`
	traits.AccountModel
}

// keyPairIdentityAttributes add the owner, because a name is unique only within one.
var keyPairIdentityAttributes = map[string]identityschema.Attribute{
	"id":        identityschema.StringAttribute{RequiredForImport: true, Description: "The pair's name."},
	"project":   identityschema.StringAttribute{OptionalForImport: true, Description: "The ID of the owning project. An import also takes its name."},
	"account":   identityschema.StringAttribute{OptionalForImport: true, Description: "The account that the pair was made for, by its name at that time."},
	"domain_id": identityschema.StringAttribute{OptionalForImport: true, Description: "The ID of that account's domain."},
}

// identifyKeyPair uses the project's ID, and the account that it first had, since an identity must survive a rename.
func identifyKeyPair(ctx context.Context, identity *tfsdk.ResourceIdentity, m *keyPairModel, pair *cloudstack.SSHKeyPair) diag.Diagnostics {
	var held keyPairIdentity
	if identity.Raw.IsNull() || identity.Get(ctx, &held).HasError() || held.Account.IsNull() {
		held.Account, held.DomainID = values.String(held.Account, m.Named().Account), values.String(held.DomainID, m.Named().DomainID)
	}
	held.ID, held.Project = m.ID, values.String(types.StringNull(), pair.Projectid)
	return identity.Set(ctx, held)
}

// importKeyPair takes an identity, a name, project/name or domain ID/account/name.
func importKeyPair(ctx context.Context, o *kit.Operation, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	wanted := keyPairIdentity{ID: types.StringValue(req.ID)}
	if req.ID == "" && req.Identity != nil && errs.Append(&resp.Diagnostics, req.Identity.Get(ctx, &wanted)) {
		return
	}
	if parts := strings.SplitN(req.ID, "/", 3); len(parts) == 3 && api.IsID(parts[0]) {
		wanted.DomainID, wanted.Account, wanted.ID = types.StringValue(parts[0]), types.StringValue(parts[1]), types.StringValue(parts[2])
	}
	pair, err := locateKeyPair(ctx, o, wanted)
	// A name may hold a slash, so it is split only if no pair has all of it.
	if project, name, split := strings.Cut(req.ID, "/"); split && api.IsNotFound(err) {
		pair, err = locateKeyPair(ctx, o, keyPairIdentity{ID: types.StringValue(name), Project: types.StringValue(project)})
	}
	if !errs.Add(&resp.Diagnostics, "Cannot import cloudstack_ssh_keypair", err) {
		var m keyPairModel
		m.AccountModel, m.Project = wanted.AccountModel, values.NameOrID(m.Project, api.Named{ID: pair.Projectid, Name: pair.Project})
		if pair.Projectid == "" {
			m.InheritAccount(ctx, o.Client, pair.Account, pair.Domainid)
		}
		// An ID finds the project even where its name is ambiguous.
		if _, err := o.Client.ProjectID(ctx, pair.Project); err != nil {
			m.Project = types.StringValue(pair.Projectid)
		}
		m.fromAPI(pair)
		m.recordUUID(pair)
		errs.Append(&resp.Diagnostics, resp.State.Set(ctx, &m), identifyKeyPair(ctx, resp.Identity, &m, pair))
	}
}

// locateKeyPair looks in the given account or project. Without one it tries the provider's, the caller's account, and then all projects.
func locateKeyPair(ctx context.Context, o *kit.Operation, wanted keyPairIdentity) (*cloudstack.SSHKeyPair, error) {
	project, name := wanted.Project.ValueString(), wanted.ID.ValueString()
	if values.IsSet(wanted.Account) {
		return o.Client.Compute.KeyPairOf(ctx, wanted.Named(), name)
	}
	scopes := slices.Compact([]string{o.DefaultProject.ValueString(), "", api.AnyProject})
	if project != "" {
		scopes = []string{project}
	}
	for _, scope := range scopes {
		projectID, err := o.Client.ProjectID(ctx, scope)
		if err != nil {
			return nil, err
		}
		pairs, err := o.Client.Compute.KeyPairsNamed(ctx, projectID, name)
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
	if project != "" {
		return nil, &api.NotFoundError{Kind: compute.KeyPairKind, ID: name}
	}
	return locateTenantsKeyPair(ctx, o, name)
}

// locateTenantsKeyPair looks in the other accounts that an administrator sees.
func locateTenantsKeyPair(ctx context.Context, o *kit.Operation, name string) (*cloudstack.SSHKeyPair, error) {
	pairs, err := o.Client.Compute.SearchKeyPairs(ctx, api.Search{Name: name, AllAccounts: true})
	switch {
	case err != nil:
		return nil, err
	case len(pairs) == 0:
		return nil, &api.NotFoundError{Kind: compute.KeyPairKind, ID: name}
	case len(pairs) > 1:
		return nil, fmt.Errorf("several accounts have a key pair named %q; import one as DOMAIN_ID/ACCOUNT/%[1]s", name)
	}
	return pairs[0], nil
}
