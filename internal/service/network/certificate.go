package network

import (
	"context"
	"errors"
	"fmt"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/catalog"
	"terraform-provider-cloudstack/internal/service/core"
)

// A certificate's ID alone finds it in any project.
var certificates = api.Finder[cloudstack.SslCert]{
	Kind: "certificate", List: api.Read(api.SDK.LoadBalancer.ListSslCerts, &cloudstack.ListSslCertsParams{}), Unowned: true, IDParam: "certid",
}

// Certificate reads a certificate for load balancer rules. The server never returns its key.
func (c *Client) Certificate(ctx context.Context, project, id string) (*cloudstack.SslCert, error) {
	return certificates.Find(ctx, c.API, project, id)
}

// certificateLists returns a listing for each owner that a search covers, since the command takes only the ID of one.
// There is none for a role that cannot find out its own account.
func (c *Client) certificateLists(ctx context.Context, s api.Search) (lists []api.Request, _ error) {
	param, owners := "accountid", catalog.Accounts.List.WithOptional("domainid", s.DomainID)
	switch {
	case s.ProjectID == api.AnyProject:
		param, owners = "projectid", catalog.ListProjects.With("listall", "true")
	case s.ProjectID != "":
		return []api.Request{certificates.List.With("projectid", s.ProjectID)}, nil
	case s.Account == "" && !s.AllAccounts:
		user, err := c.Caller(ctx)
		if user == nil {
			return nil, err
		}
		return []api.Request{certificates.List.With("accountid", user.Accountid)}, nil
	}
	found, err := api.List[api.Named](ctx, c.API, owners)
	for _, owner := range found {
		if s.Account == "" || owner.Is(s.Account) {
			lists = append(lists, certificates.List.With(param, owner.ID))
		}
	}
	return lists, err
}

// SearchCertificates lists certificates.
func (c *Client) SearchCertificates(ctx context.Context, s api.Search) (found []*cloudstack.SslCert, _ error) {
	lists, err := c.certificateLists(ctx, s)
	if err == nil && len(lists) == 0 && s.ProjectID == "" && s.Account == "" && !s.AllAccounts {
		return nil, errors.New("certificates are listed by their account's ID, and your role may not call listUsers to find out its own")
	}
	for _, list := range lists {
		held, err := api.List[cloudstack.SslCert](ctx, c.API, list)
		if err != nil {
			return nil, err
		}
		found = append(found, held...)
	}
	return sift(found, s, func(held *cloudstack.SslCert) api.Named { return api.Named{ID: held.Id, Name: held.Name} }), err
}

// UploadCertificate stores a certificate and its key.
func (c *Client) UploadCertificate(ctx context.Context, owner api.Owner, p *cloudstack.UploadSslCertParams) (*api.Creation[cloudstack.SslCert], error) {
	name, _ := p.GetName()
	content, _ := p.GetCertificate()
	recovery := api.Recovery[cloudstack.SslCert]{
		Description: fmt.Sprintf("a certificate named %q", name),
		Matches:     func(found *cloudstack.SslCert) bool { return found.Name == name && found.Certificate == content },
	}
	lists, err := c.certificateLists(ctx, api.Search{ProjectID: owner.ProjectID, Account: owner.Account, DomainID: owner.DomainID})
	switch {
	case err != nil:
		return nil, err
	case len(lists) > 0:
		recovery.Candidates = lists[0]
	default:
		recovery.Nested = func(context.Context) (map[string]*cloudstack.SslCert, error) { return nil, nil }
	}
	return api.Create(ctx, c.API, api.Write(api.SDK.LoadBalancer.UploadSslCert, p).OwnedBy(owner), recovery)
}

// CertificateUsers describes the rules that have a certificate.
func (c *Client) CertificateUsers(ctx context.Context, id string) (users []string) {
	if held, err := c.Certificate(ctx, "", id); err == nil {
		for _, ruleID := range held.Loadbalancerrulelist {
			users = append(users, "load balancer rule "+ruleID)
		}
	}
	return users
}

// DeleteCertificate deletes a certificate that no rule has.
func (c *Client) DeleteCertificate(ctx context.Context, project, id string) error {
	err := certificates.Remove(ctx, c.API, project, id, api.Write(api.SDK.LoadBalancer.DeleteSslCert, api.SDK.LoadBalancer.NewDeleteSslCertParams(id)))
	if !api.IsServerFailure(err) {
		return err
	}
	// Only a root administrator is told the cause.
	if users := c.CertificateUsers(ctx, id); len(users) > 0 {
		return fmt.Errorf("%w\nIt is used by %s. To rotate a certificate, give it `create_before_destroy`", err, core.Enumerate(users))
	}
	return err
}
