package datasources

import (
	"context"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/datasources/lookup"
	"terraform-provider-cloudstack/internal/service"
)

// These list what an argument of another type can name.

type osType = cloudstack.OsType

var osTypes = &lookup.Kind[osType]{
	Name:      "os_type",
	Finds:     "Finds a guest OS type, for the `os_type` of a template or an ISO.",
	Noun:      "OS type",
	NameField: "description",
	Search: func(ctx context.Context, c *service.Client, q lookup.Query) ([]*osType, error) {
		return c.Images.SearchOSTypes(ctx, q.Search)
	},
	Fields: []lookup.Field[osType]{
		lookup.String("id", "ID of the OS type.", func(t *osType) string { return t.Id }),
		lookup.String("description", "The name that the OS type goes by.", func(t *osType) string { return t.Description }),
	},
}

type objectStore = cloudstack.ObjectStoragePool

var objectStores = &lookup.Kind[objectStore]{
	Name:  "object_store",
	Finds: "Finds an object store, for the `object_store` of a bucket. Needs CloudStack 4.19.",
	Noun:  "object store",
	Search: func(ctx context.Context, c *service.Client, q lookup.Query) ([]*objectStore, error) {
		return c.Storage.SearchObjectStores(ctx, q.Search)
	},
	Fields: []lookup.Field[objectStore]{
		lookup.String("id", "ID of the store.", func(s *objectStore) string { return s.Id }),
		lookup.String("name", "Name of the store.", func(s *objectStore) string { return s.Name }),
		lookup.String("url", "The URL of the store's API.", func(s *objectStore) string { return s.Url }),
		lookup.Int64("size", "The store's capacity in GiB, from CloudStack 4.21.", func(s *objectStore) int64 { return s.Storagetotal >> 30 }),
		lookup.String("storage_provider", "The driver, such as `MinIO` or `Ceph`.", func(s *objectStore) string { return s.Providername }),
	},
}
