package storage

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
)

// The providers of object stores that behave differently from the others.
const (
	CephStore     = "Ceph"
	CloudianStore = "Cloudian HyperStore"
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
	return b.State != "Allocated" && !slices.Contains([]string{"MinIO", CloudianStore, "Simulator"}, b.Provider)
}

var (
	buckets = api.Finder[Bucket]{Kind: "bucket", List: api.Read(api.SDK.ObjectStore.ListBuckets, &cloudstack.ListBucketsParams{})}

	listObjectStores = api.Read(api.SDK.StoragePool.ListObjectStoragePools, &cloudstack.ListObjectStoragePoolsParams{})
)

// ObjectStore finds an object store by its name or ID. Nothing stands for the only one.
func (c *Client) ObjectStore(ctx context.Context, reference string) (*cloudstack.ObjectStoragePool, error) {
	var id string
	if reference != "" {
		var err error
		if id, err = c.API.Resolve(ctx, api.Catalog{Kind: "object store", Lists: []api.Request{listObjectStores}}, reference); err != nil {
			return nil, err
		}
	}
	stores, err := api.List[cloudstack.ObjectStoragePool](ctx, c.API, listObjectStores.WithOptional("id", id))
	switch {
	case err != nil:
		return nil, err
	case len(stores) == 0:
		return nil, errors.New(strings.TrimSpace("the cloud has no object store " + reference))
	case len(stores) > 1:
		return nil, fmt.Errorf("the cloud has %d object stores, so name one, such as %q", len(stores), stores[0].Name)
	}
	return stores[0], nil
}

// Bucket reads a bucket, with its owner's keys.
func (c *Client) Bucket(ctx context.Context, project, id string) (*Bucket, error) {
	return buckets.Find(ctx, c.API, project, id)
}

// CreateBucket makes a bucket. Only its job finds out that the name is taken.
func (c *Client) CreateBucket(ctx context.Context, p *cloudstack.CreateBucketParams) (*api.Creation[Bucket], error) {
	req := api.Write(api.SDK.ObjectStore.CreateBucket, p)
	name := req.Params.Get("name")
	return api.Create(ctx, c.API, req, api.Recovery[Bucket]{
		Description: fmt.Sprintf("a bucket named %q", name),
		Candidates:  buckets.List.InScopeOf(req).With("name", name),
		Matches:     func(b *Bucket) bool { return b.Name == name },
	})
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
