package objectstore

import (
	"reflect"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
)

// StoreName is the object store of the initial inventory.
const StoreName = "Object store"

const simulated, cloudian = "Simulator", "Cloudian HyperStore"

type store struct {
	cloud.Record
	provider string
}

var stores = cloud.NewTable[*store](&cloud.Kind{Name: "objectstore", Noun: "object store"})

func storePart() cloud.Part {
	return cloud.Part{
		Kinds: []*cloud.Kind{stores.Kind},
		Commands: []cloud.Command{
			{Name: "addObjectStoragePool", Since: since, Admin: true, Params: "name! url!#2048 provider! details:map", Run: addStore},
			{Name: "listObjectStoragePools", Since: since, Params: cloud.PageParams + "id:objectstore name", Run: func(r *cloud.Request) (cloud.Body, error) {
				return cloud.Listing[*store, storeReply]{Key: "objectstore", Rows: stores.All(r), Reply: (*store).reply}.Answer(r)
			}},
		},
		Replies: cloud.Replies{"listObjectStoragePools": reflect.TypeFor[storeReply]()},
		Stock:   func(c *cloud.Cloud) { stores.Insert(c, &store{cloud.Record{Name: StoreName}, simulated}) },
	}
}

type storeReply struct {
	cloud.IdentityReply
	Provider string `json:"providername"`
}

func (s *store) reply() storeReply { return storeReply{s.Identity(), s.provider} }

// addStore contacts nothing.
func addStore(r *cloud.Request) (cloud.Body, error) {
	provider := cloud.OneOf(r.Text("provider"), simulated, "MinIO", cloud.Newer(r.Cloud, "4.20", "Ceph"), cloud.Newer(r.Cloud, "4.21", cloudian))
	if provider == "" {
		return nil, cloud.Invalid("No object store provider is named %s", r.Text("provider"))
	}
	return cloud.Wrap("objectstore", stores.Insert(r, &store{cloud.Record{Name: r.Text("name")}, provider}).reply())
}
