package objectstore

import (
	"reflect"
	"strings"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
)

// StoreName is the object store of the initial inventory.
const StoreName = "Object store"

const simulated, cloudian = "Simulator", "Cloudian HyperStore"

type store struct {
	cloud.Record
	provider, url string
	gib           int
}

var stores = cloud.NewTable[*store](&cloud.Kind{Name: "objectstore", Noun: "object store", KeepsRow: true})

func storePart() cloud.Part {
	return cloud.Part{
		Kinds: []*cloud.Kind{stores.Kind},
		Commands: []cloud.Command{
			{Name: "addObjectStoragePool", Since: since, Admin: true, Params: "name! url!#2048 provider! details:map size:int@4.21", Run: addStore},
			{Name: "updateObjectStoragePool", Since: since, Admin: true, Params: "id:objectstore! name url size:int@4.21", Run: updateStore},
			{Name: "deleteObjectStoragePool", Since: since, Admin: true, Params: "id:objectstore!", Run: deleteStore},
			{Name: "listObjectStoragePools", Since: since, Params: cloud.PageParams + "id:objectstore name", Run: func(r *cloud.Request) (cloud.Body, error) {
				return cloud.Listing[*store, storeReply]{Key: "objectstore", Rows: stores.All(r), Reply: cloud.With(r.Cloud, describeStore)}.Answer(r)
			}},
		},
		Replies: cloud.Replies{"listObjectStoragePools": reflect.TypeFor[storeReply]()},
		Stock: func(c *cloud.Cloud) {
			stores.Insert(c, &store{Record: cloud.Record{Name: StoreName}, provider: simulated, url: "https://objects.example.com"})
		},
	}
}

type storeReply struct {
	cloud.IdentityReply
	Provider string `json:"providername"`
	URL      string `json:"url,omitempty"`
	Bytes    int    `json:"storagetotal,omitempty"`
}

// summary is the reply of a change, which has less than a list.
func (s *store) summary() (cloud.Body, error) {
	return cloud.Wrap("objectstore", storeReply{IdentityReply: s.Identity(), Provider: s.provider})
}

func describeStore(c *cloud.Cloud, s *store) storeReply {
	return storeReply{s.Identity(), s.provider, s.url, cloud.Newer(c, "4.21", s.gib*cloud.Gibibyte)}
}

func isWebURL(url string) bool {
	return strings.HasPrefix(url, "http://") || strings.HasPrefix(url, "https://")
}

// addStore contacts nothing, and reports each refusal as a failure of its own.
func addStore(r *cloud.Request) (cloud.Body, error) {
	provider := cloud.OneOf(r.Text("provider"), simulated, "MinIO", cloud.Newer(r.Cloud, "4.20", "Ceph"), cloud.Newer(r.Cloud, "4.21", cloudian))
	s := &store{cloud.Record{Name: r.Text("name")}, provider, r.Text("url"), r.Integer("size")}
	switch {
	case provider == "":
		return nil, cloud.APIError(cloud.CodeInternal, "can't find object store provider: %s", r.Text("provider"))
	case !isWebURL(s.url):
		return nil, cloud.APIError(cloud.CodeInternal, "Unsupported scheme for url: %s", s.url)
	case stores.Any(r, func(other *store) bool { return strings.EqualFold(other.Name, s.Name) || other.url == s.url }):
		return nil, cloud.APIError(cloud.CodeInternal, "The object store with name %s or with url %s already exists", s.Name, s.url)
	}
	return stores.Insert(r, s).summary()
}

func updateStore(r *cloud.Request) (cloud.Body, error) {
	if r.Has("url") && !isWebURL(r.Text("url")) {
		return nil, cloud.Invalid("%s is not a valid URL", r.Text("url"))
	}
	s := cloud.Arg[*store](r, "id")
	r.SetText("name", &s.Name)
	r.SetText("url", &s.url)
	s.gib = r.IntegerOr("size", s.gib)
	return s.summary()
}

func deleteStore(r *cloud.Request) (cloud.Body, error) {
	s := cloud.Arg[*store](r, "id")
	if buckets.Any(r, func(b *bucket) bool { return b.store == s }) {
		return nil, cloud.Invalid("Cannot delete object store with buckets")
	}
	stores.Remove(r, s)
	return cloud.Success()
}
