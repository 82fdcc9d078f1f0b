package network

import (
	"context"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/private"
	"terraform-provider-cloudstack/internal/service/api"
)

// recordedHolder is a project, or else an account. An address reports only the name of its account, so the ID is looked up whenever that changes.
type recordedHolder struct {
	ProjectID string `json:"project_id,omitempty"`
	DomainID  string `json:"domain_id,omitempty"`
	Account   string `json:"account,omitempty"`
	AccountID string `json:"account_id,omitempty"`
}

const holderKey private.Key[recordedHolder] = "holder"

// isAnother takes a new name for a renaming if the caller's role may not list accounts.
func (h recordedHolder) isAnother(than recordedHolder) bool {
	return h.ProjectID != than.ProjectID || h.DomainID != than.DomainID || h.AccountID != "" && than.AccountID != "" && h.AccountID != than.AccountID
}

// withSameHolder returns the address unless it has changed hands, which its time in whole seconds cannot rule out. The first call records the holder.
func withSameHolder(ctx context.Context, o *kit.Operation, kind string, a *cloudstack.PublicIpAddress) (*cloudstack.PublicIpAddress, error) {
	was, now := holderKey.Get(ctx, o.Private, o.Diagnostics), recordedHolder{ProjectID: a.Projectid}
	if a.Projectid == "" {
		now = recordedHolder{DomainID: a.Domainid, Account: a.Account, AccountID: was.AccountID}
	}
	if now == was {
		return a, nil
	}
	if now.Account != "" {
		account, err := o.Client.Identity.AccountNamed(ctx, now.DomainID, now.Account)
		if err != nil && !api.IsUnavailable(err) {
			return nil, err
		}
		if account != nil {
			now.AccountID = account.Id
		}
	}
	if was != (recordedHolder{}) && now.isAnother(was) {
		return nil, &api.NotFoundError{Kind: kind, ID: a.Id}
	}
	holderKey.Set(ctx, o.Private, now, o.Diagnostics)
	return a, nil
}
