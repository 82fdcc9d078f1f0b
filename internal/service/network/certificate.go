package network

import (
	"context"
	"fmt"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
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

// UploadCertificate stores a certificate and its key.
func (c *Client) UploadCertificate(ctx context.Context, projectID string, p *cloudstack.UploadSslCertParams) (*api.Creation[cloudstack.SslCert], error) {
	name, _ := p.GetName()
	content, _ := p.GetCertificate()
	recovery := api.Recovery[cloudstack.SslCert]{
		Description: fmt.Sprintf("a certificate named %q", name),
		Candidates:  certificates.List.With("projectid", projectID),
		Matches:     func(found *cloudstack.SslCert) bool { return found.Name == name && found.Certificate == content },
	}
	// The list needs an owner, which not every role can find out.
	if projectID == "" {
		user, err := c.Caller(ctx)
		if err != nil {
			return nil, err
		}
		if user != nil {
			recovery.Candidates = certificates.List.With("accountid", user.Accountid)
		} else {
			recovery.Nested = func(context.Context) (map[string]*cloudstack.SslCert, error) { return nil, nil }
		}
	}
	return api.Create(ctx, c.API, api.Write(api.SDK.LoadBalancer.UploadSslCert, p).WithOptional("projectid", projectID), recovery)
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
