package storage_test

import (
	"fmt"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/contract"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

// storeURL is on a host that the server can resolve. The provider Simulator contacts nothing.
func storeURL(s *contract.Site, word string) string { return s.TemplateURL + "/" + s.Name(word) }

func TestObjectStoreContract(t *testing.T) {
	type store = cloudstack.ObjectStoragePool
	contract.Run(t, "cloudstack_object_store", func(s *contract.Site) contract.Spec[store] {
		s.Offered("listObjectStoragePools", s.ObjectStore)
		name, renamed, first, second := s.Name("s3"), s.Name("renamed"), storeURL(s, "first"), storeURL(s, "second")
		size := "0"
		if s.AtLeast("4.21") {
			size = "500"
		}
		return contract.Spec[store]{
			Find: contract.Named[store](s, "listObjectStoragePools"),
			Facts: func(o store) []string {
				return []string{o.Name, o.Url, o.Providername, fmt.Sprint(o.Storagetotal >> 30)}
			},
			Config:     contract.Args("storage_provider", "Simulator", "access_key", "first-access", "secret_key", "first-Secret-1"),
			Create:     contract.Stage{Config: contract.Args("name", name, "url", first), Facts: []string{name, first, "Simulator", "0"}},
			Edit:       contract.Stage{Config: contract.Args("name", renamed, "url", second, "size", size), Facts: []string{renamed, second, "Simulator", size}},
			Drift:      func(o store) { s.Do("updateObjectStoragePool", "id", o.Id, "name", s.Name("drifted")) },
			Delete:     func(o store) { s.Do("deleteObjectStoragePool", "id", o.Id) },
			Unreported: []string{"access_key", "secret_key"},
			Samples: contract.Samples{
				"name":             contract.Texts(name, renamed),
				"url":              contract.Texts(first, second),
				"storage_provider": contract.Untried("the server contacts a store of any other provider"),
				"size":             contract.Values("500", "600"),
				"access_key":       contract.Texts("first-access", "second-access"),
				"access_key_wo":    contract.Texts("third-access", "fourth-access"),
				"secret_key":       contract.Texts("first-Secret-1", "second-Secret-2"),
				"secret_key_wo":    contract.Texts("third-Secret-3", "fourth-Secret-4"),
				"details":          contract.Values(`{ validateSSL = "true" }`, `{ validateSSL = "false" }`),
			},
		}
	}, contract.ForRootAdmins(), contract.Since("4.19.0.0"))
}

func objectStore(provider string, arguments ...string) string {
	return block("object_store", "it", append(arguments, `url = "http://images.example.com/s3"`, is("storage_provider", provider))...)
}

func TestABucketGoesIntoAStoreOfTheSamePlan(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{})
	cloud.Needs("4.19")
	const named = `name = "s3"`
	bucket := func(store string) string {
		return block("bucket", "logs", `name = "logs"`, "quota = 1", "object_store = "+store)
	}
	w.Configure(objectStore("Simulator", named)+bucket(`"s4"`)).Fails("plan", `no object store is named "s4"`)
	logs := bucket("cloudstack_object_store.it.name")
	w.Configure(objectStore("MinIO", named)+logs).Fails("plan", "needs `access_key` and `secret_key`")
	w.Configure(objectStore("Simulator", named, `secret_key = "first-Secret-1"`) + logs).Applies("2 added")
	w.PlansEmpty()

	w.Configure(objectStore("Simulator", named, `secret_key = "second-Secret-2"`)+logs).
		Fails("apply", `The object store "s3" is in use ... bucket "logs"`, "Cannot delete object store with buckets")
	w.Configure(objectStore("minio", named, `secret_key = "first-Secret-1"`)+logs).Fails("plan", `comes with no provider "minio"`)
	w.Configure(objectStore("Simulator", is("name", simulator.ObjectStore), `secret_key = "second-Secret-2"`)).Fails("plan", "has another object store named")
	w.Configure(objectStore("Simulator", named, `secret_key = "first-Secret-1"`) + logs).PlansEmpty()
	w.Destroy()
}

func TestAStoresKeysAreSentAsDetailsAndNotShown(t *testing.T) {
	acctest.SimulatorOnly(t, "it takes a MinIO store")
	cloud, w := acctest.Administered(t, simulator.Options{})
	cloud.Inject(simulator.Fault{Match: simulator.Command("addObjectStoragePool"), Code: 530, Text: "invalid credentials first-Secret-1"})
	w.Configure(objectStore("MinIO", `name = "s3"`, `access_key = "first-access"`, `secret_key = "first-Secret-1"`)).
		Fails("apply", "invalid credentials (hidden)")
	for param, want := range map[string]string{"[0].key": "accesskey", "[0].value": "first-access", "[1].key": "secretkey", "[1].value": "first-Secret-1"} {
		acctest.Equal(cloud, "details"+param, sent(cloud, "addObjectStoragePool", "details"+param), want)
	}
}

func TestObjectStoresAnswerLikeTheServer(t *testing.T) {
	contract.Compare(t, "object_stores", func(s *contract.Script) {
		url := storeURL(s.Site, "first")
		s.Send("addObjectStoragePool", "name", s.Name("s3"), "provider", "Nothing", "url", url)
		added, _ := s.Twice("addObjectStoragePool", "name", s.Name("s3"), "provider", "Simulator", "url", url)
		s.Send("addObjectStoragePool", "name", s.Name("other"), "provider", "Simulator", "url", url)
		s.Send("listObjectStoragePools", "id", added.ID)
		s.Twice("updateObjectStoragePool", "id", added.ID, "name", s.Name("renamed"), "url", storeURL(s.Site, "second"), "size", "500")
		s.Send("updateObjectStoragePool", "id", added.ID, "url", "nowhere")
		s.Send("listObjectStoragePools", "id", added.ID)
		bucket := s.Parent("createBucket", "", "name", s.Name("bucket"), "objectstorageid", added.ID, "quota", "1")
		s.Send("deleteObjectStoragePool", "id", added.ID)
		s.Do("deleteBucket", "id", bucket)
		s.Twice("deleteObjectStoragePool", "id", added.ID)
		s.Send("listObjectStoragePools", "id", added.ID)
	}, contract.ForRootAdmins(), contract.Since("4.19.0.0"))
}
