package storage

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/catalog"
)

// Bucket is the SDK's reply with the field in which 4.19 has the secret key.
type Bucket struct {
	cloudstack.Bucket
	Secretkey string `json:"secretkey"`
}

// Secret is the secret of the owner's access key.
func (b *Bucket) Secret() string { return cmp.Or(b.Usersecretkey, b.Secretkey) }

// DeletionErases reports a bucket whose objects may go with it. The stores named here refuse to delete a full one, and Ceph purges it.
// The reported size cannot tell whether it is empty, as the server measures it only once an hour.
func (b *Bucket) DeletionErases() bool {
	return b.State != "Allocated" && !slices.Contains([]string{MinIOStore, CloudianStore, SimulatorStore}, b.Provider)
}

var buckets = api.Finder[Bucket]{Kind: "bucket", List: api.Read(api.SDK.ObjectStore.ListBuckets, &cloudstack.ListBucketsParams{})}

// Bucket reads a bucket, with its owner's keys.
func (c *Client) Bucket(ctx context.Context, project, id string) (*Bucket, error) {
	return buckets.Find(ctx, c.API, project, id)
}

// FillBucketDomain finds the domain of the account that owns a bucket, since the reply has only the account's name.
func (c *Client) FillBucketDomain(ctx context.Context, b *Bucket) error {
	if b.Domainid != "" || b.Projectid != "" {
		return nil
	}
	accounts, err := c.accountsByName.Get(ctx, b.Account, func() ([]*cloudstack.Account, error) {
		return api.Searcher[cloudstack.Account]{List: catalog.Accounts.List}.Search(ctx, c.API, api.Search{Name: b.Account, AllAccounts: true})
	})
	if api.IsUnavailable(err) {
		return nil
	}
	if len(accounts) == 1 {
		b.Domainid = accounts[0].Domainid
		return nil
	}
	for _, account := range accounts {
		// A listing by ID may disregard the account.
		owned, err := c.API.ListIDs(ctx, buckets.List.OwnedBy(api.Owner{Account: account.Name, DomainID: account.Domainid}).With("name", b.Name))
		if err != nil {
			return err
		}
		if slices.Contains(owned, b.Id) {
			b.Domainid = account.Domainid
			break
		}
	}
	return err
}

// SearchBuckets lists buckets, with their owners' keys.
func (c *Client) SearchBuckets(ctx context.Context, s api.Search) ([]*Bucket, error) {
	if err := c.Require(ctx, "4.19", "a search for buckets"); err != nil {
		return nil, err
	}
	found, err := api.Searcher[Bucket]{List: buckets.List}.Search(ctx, c.API, s)
	for _, b := range found {
		if err := c.FillBucketDomain(ctx, b); err != nil {
			return nil, err
		}
	}
	return found, err
}

// CreateBucket makes a bucket. The wait returns none, since the job's result lacks the URL and the keys, which only a read tells.
func (c *Client) CreateBucket(ctx context.Context, p *cloudstack.CreateBucketParams) (*api.Creation[Bucket], error) {
	req := api.Write(api.SDK.ObjectStore.CreateBucket, p)
	name := req.Params.Get("name")
	creation, err := api.Create(ctx, c.API, req, api.Recovery[Bucket]{
		Description: fmt.Sprintf("a bucket named %q", name),
		Candidates:  buckets.List.InScopeOf(req).With("name", name),
		Matches:     func(b *Bucket) bool { return b.Name == name },
	})
	if err != nil {
		return nil, err
	}
	return api.Begun(creation.ID, func(ctx context.Context) (*Bucket, error) {
		_, err := creation.Wait(ctx)
		// Only the job finds out that the name is taken.
		if api.IsServerFailure(err) {
			err = fmt.Errorf("%w\nThe server says so too when any account has a bucket of this name", err)
		}
		return nil, err
	}), nil
}

// UpdateBucket changes a bucket's settings.
func (c *Client) UpdateBucket(ctx context.Context, p *cloudstack.UpdateBucketParams) error {
	return c.API.Do(ctx, api.Idempotent(api.SDK.ObjectStore.UpdateBucket, p))
}

// DeleteBucket deletes a bucket. What becomes of its objects is up to the store; see DeletionErases.
func (c *Client) DeleteBucket(ctx context.Context, project, id string) error {
	err := buckets.Remove(ctx, c.API, project, id, api.Write(api.SDK.ObjectStore.DeleteBucket, api.SDK.ObjectStore.NewDeleteBucketParams(id)))
	if api.IsServerFailure(err) {
		return fmt.Errorf("%w\nA store may refuse to delete a bucket that holds objects", err)
	}
	return err
}
