package storage

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/core"
)

// The providers of object stores that CloudStack comes with.
const (
	MinIOStore     = "MinIO"
	CephStore      = "Ceph"
	CloudianStore  = "Cloudian HyperStore"
	SimulatorStore = "Simulator"
)

// ErrNoObjectStore reports that a bucket has nowhere to go.
var ErrNoObjectStore = errors.New("the cloud has no object store")

var objectStores = api.Finder[cloudstack.ObjectStoragePool]{
	Kind: "object store", Unowned: true,
	List: api.Read(api.SDK.StoragePool.ListObjectStoragePools, &cloudstack.ListObjectStoragePoolsParams{}),
}

// ObjectStoreID resolves an object store's name or ID.
func (c *Client) ObjectStoreID(ctx context.Context, reference string) (string, error) {
	return c.API.Resolve(ctx, api.Catalog{Kind: objectStores.Kind, Lists: []api.Request{objectStores.List}}, reference)
}

// ObjectStore finds an object store by its name or ID. Nothing stands for the only one.
func (c *Client) ObjectStore(ctx context.Context, reference string) (*cloudstack.ObjectStoragePool, error) {
	id, err := c.ObjectStoreID(ctx, reference)
	if err != nil {
		return nil, err
	}
	stores, err := api.List[cloudstack.ObjectStoragePool](ctx, c.API, objectStores.List.WithOptional("id", id))
	switch {
	case err != nil:
		return nil, err
	case len(stores) == 0:
		return nil, fmt.Errorf("%w%s", ErrNoObjectStore, strings.TrimRight(" "+reference, " "))
	case len(stores) > 1:
		return nil, fmt.Errorf("the cloud has %d object stores, so name one, such as %q", len(stores), stores[0].Name)
	}
	return stores[0], nil
}

// SearchObjectStores lists the stores that buckets can be made in.
func (c *Client) SearchObjectStores(ctx context.Context, s api.Search) ([]*cloudstack.ObjectStoragePool, error) {
	return api.Searcher[cloudstack.ObjectStoragePool]{List: objectStores.List}.Search(ctx, c.API, s)
}

// ObjectStoreByID reads a store. No reply has its keys.
func (c *Client) ObjectStoreByID(ctx context.Context, id string) (*cloudstack.ObjectStoragePool, error) {
	return objectStores.Find(ctx, c.API, "", id)
}

// The details that hold a store's credentials.
const (
	AccessKeyDetail = "accesskey"
	SecretKeyDetail = "secretkey"
)

// AddObjectStore adds a store, which the server contacts at once.
func (c *Client) AddObjectStore(ctx context.Context, p *cloudstack.AddObjectStoragePoolParams) (*api.Creation[cloudstack.ObjectStoragePool], error) {
	details, _ := p.GetDetails()
	c.API.Hide(details[SecretKeyDetail], details[AccessKeyDetail])
	return core.CreateNamed(ctx, c.Client, objectStores, api.Write(api.SDK.StoragePool.AddObjectStoragePool, p), true)
}

// UpdateObjectStore changes a store's name, URL or size.
func (c *Client) UpdateObjectStore(ctx context.Context, p *cloudstack.UpdateObjectStoragePoolParams) error {
	return c.API.Do(ctx, api.Idempotent(api.SDK.StoragePool.UpdateObjectStoragePool, p))
}

// DeleteObjectStore makes CloudStack forget a store. The server refuses while it has buckets there.
func (c *Client) DeleteObjectStore(ctx context.Context, id string) error {
	req := api.Write(api.SDK.StoragePool.DeleteObjectStoragePool, api.SDK.StoragePool.NewDeleteObjectStoragePoolParams(id))
	return objectStores.Remove(ctx, c.API, "", id, req)
}

// ObjectStoreBuckets describes the buckets in a store.
func (c *Client) ObjectStoreBuckets(ctx context.Context, id string) []string {
	return core.DescribeEverywhere(ctx, c.Client, buckets.List, func(b *Bucket) string {
		if b.Objectstorageid != id {
			return ""
		}
		return fmt.Sprintf("bucket %q (%s)", b.Name, b.Id)
	})
}
