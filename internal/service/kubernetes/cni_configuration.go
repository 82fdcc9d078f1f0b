package kubernetes

import (
	"context"
	"fmt"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/core"
)

// The server keeps a CNI configuration as user data with a flag.
var cniConfigurations = api.Finder[cloudstack.UserData]{
	Kind: "CNI configuration", List: api.Read(api.SDK.Configuration.ListCniConfiguration, &cloudstack.ListCniConfigurationParams{}),
}

// CNIConfiguration reads what sets up a cluster's network plugin.
func (c *Client) CNIConfiguration(ctx context.Context, project, id string) (*cloudstack.UserData, error) {
	return cniConfigurations.Find(ctx, c.API, project, id)
}

// RegisterCNIConfiguration stores a configuration under a name, which no user data of the owner may have.
func (c *Client) RegisterCNIConfiguration(
	ctx context.Context, owner api.Owner, name, content string, variables []string,
) (*api.Creation[cloudstack.UserData], error) {
	p := api.SDK.Configuration.NewRegisterCniConfigurationParams(name)
	p.SetCniconfig(content)
	req := api.Write(api.SDK.Configuration.RegisterCniConfiguration, p).WithOptional("params", strings.Join(variables, ",")).OwnedBy(owner)
	return api.Create(ctx, c.API, req, api.Recovery[cloudstack.UserData]{
		Description: fmt.Sprintf("a CNI configuration named %q", name),
		Candidates:  cniConfigurations.List.InScopeOf(req).With("name", name),
		Matches:     func(found *cloudstack.UserData) bool { return found.Userdata == content },
		Unique:      true,
	})
}

// CNIConfigurationUsers describes the clusters that were made with a configuration.
func (c *Client) CNIConfigurationUsers(ctx context.Context, id string) []string {
	return c.clustersWhere(ctx, func(k *Cluster) bool { return k.Cniconfigurationid == id })
}

// DeleteCNIConfiguration deletes a configuration that no cluster has. The server would not check that.
func (c *Client) DeleteCNIConfiguration(ctx context.Context, project, id string) error {
	held, err := c.CNIConfiguration(ctx, project, id)
	if err != nil {
		return err
	}
	if users := c.CNIConfigurationUsers(ctx, id); len(users) > 0 {
		return fmt.Errorf("it is used by %s, which the server may fail to list without it", core.Enumerate(users))
	}
	req := api.Write(api.SDK.Configuration.DeleteCniConfiguration, api.SDK.Configuration.NewDeleteCniConfigurationParams(id))
	return cniConfigurations.Remove(ctx, c.API, held.Projectid, id,
		req.OwnedBy(api.Owner{ProjectID: held.Projectid, Account: held.Account, DomainID: held.Domainid}))
}

// SearchCNIConfigurations lists configurations.
func (c *Client) SearchCNIConfigurations(ctx context.Context, s api.Search) ([]*cloudstack.UserData, error) {
	return api.Searcher[cloudstack.UserData]{List: cniConfigurations.List}.Search(ctx, c.API, s)
}
