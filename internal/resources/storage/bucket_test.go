package storage_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/contract"
	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/storage"
)

func TestBucketContract(t *testing.T) {
	type bucket = storage.Bucket
	contract.Run(t, "cloudstack_bucket", func(s *contract.Site) contract.Spec[bucket] {
		store := s.Offered("listObjectStoragePools", s.ObjectStore)
		return contract.Spec[bucket]{
			Find:  contract.Named[bucket](s, "listBuckets"),
			Facts: func(b bucket) []string { return []string{fmt.Sprint(b.Quota, b.Versioning)} },
			Check: func(b bucket, state acctest.Object) {
				contract.Equal(s, "secret_key", state.Text("secret_key"), cmp.Or(b.Usersecretkey, b.Secretkey))
			},
			Config: s.InProject() + contract.Args("name", s.Name("logs")),
			Create: contract.Stage{
				Config: contract.Args("object_store", s.ObjectStore, "quota", "10"), Facts: []string{"10 false"},
				Alike: contract.Args("object_store", store, "quota", "10"),
			},
			Edit: contract.Stage{
				Config: contract.Args("object_store", s.ObjectStore, "quota", "20", "versioning", "true", "policy", "private"), Facts: []string{"20 true"},
			},
			Drift:   func(b bucket) { s.Do("updateBucket", "id", b.Id, "quota", "5") },
			Delete:  func(b bucket) { s.Do("deleteBucket", "id", b.Id) },
			Samples: bucketSamples(s),
		}
	}, contract.Since("4.19.0.0"))
}

func TestABucketWhoseNameIsTakenIsNotAdopted(t *testing.T) {
	acctest.SimulatorOnly(t, "it takes a store that refuses a name twice")
	cloud := acctest.New(t, simulator.Options{})
	theirs := cloud.Make("createBucket", "name", "logs", "quota", "1", "objectstorageid", cloud.IDOf("listObjectStoragePools", simulator.ObjectStore))
	w := cloud.Workspace().Configure(`resource "cloudstack_bucket" "it" { name = "logs" }`)
	w.Fails("plan", "a new bucket needs `quota`")
	w.Configure("resource \"cloudstack_bucket\" \"it\" {\nname = \"logs\"\nquota = 1\n}").Fails("apply", "when any account has a bucket of this name")
	w.Destroy()
	acctest.Equal(cloud, "left", acctest.One[api.Named](cloud, "listBuckets").ID, theirs)
}

func TestABucketOnCephIsGuardedAndPromisesNothingFalse(t *testing.T) {
	acctest.SimulatorOnly(t, "it takes a Ceph and a Cloudian store")
	cloud, w := acctest.Administered(t, simulator.Options{})
	ceph := cloud.Make("addObjectStoragePool", "name", "ceph", "provider", storage.CephStore, "url", "https://ceph.example.com")
	cloud.Make("addObjectStoragePool", "name", "cloudian", "provider", storage.CloudianStore, "url", "https://cloudian.example.com")
	bucket := func(name, store string, more ...string) string {
		return block("bucket", name, append(more, is("name", name), is("object_store", store), "quota = 1")...)
	}
	w.Configure(bucket("aaa", "ceph", "encryption = true")+bucket("bbb", "ceph", "object_locking = true")+bucket("ccc", "cloudian")).
		Fails("plan", "records `encryption` but does not", "records `object_locking` but does not", "`quota = 0`")

	id := cloud.Make("createBucket", "name", "logs", "objectstorageid", ceph, "quota", "1", "encryption", "true")
	w.Configure(bucket("logs", "ceph") + fmt.Sprintf("import {\nto = cloudstack_bucket.logs\nid = %q\n}", id)).Apply()
	acctest.Equal(cloud, "encryption", w.Object("cloudstack_bucket.logs").Text("encryption"), "false")
	w.Configure(bucket("logs", "ceph", "encryption = true")).Fails("plan", "records `encryption` but does not")

	const refusal = "may erase the objects in it ... apply `force_destroy = true` first"
	w.Configure("").Fails("plan", refusal)
	w.Configure(bucket("logs", simulator.ObjectStore)).Fails("plan", refusal)
	// No plan sees this replacement coming.
	output, _ := w.Configure(bucket("logs", "ceph")).Try("apply", "-auto-approve", "-replace=cloudstack_bucket.logs")
	cloud.Says(output, refusal)
	acctest.Equal(cloud, "left", acctest.One[api.Named](cloud, "listBuckets").ID, id)

	w.Configure(bucket("logs", "ceph", "force_destroy = true")).Applies("0 added, 1 changed, 0 destroyed")
	cloud.Says(w.Destroy(), `The objects in bucket "logs" will be erased`)
	acctest.Equal(cloud, "left", len(acctest.List[api.Named](cloud, "listBuckets")), 0)
}

func TestABucketsSecretKeyIsReadWhereItHasAnotherName(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{Version: "4.19.3.0"})
	w.Configure(block("bucket", "logs", `name = "logs"`)).Apply()
	cloud.Says(w.Object("cloudstack_bucket.logs").Text("secret_key"), "bucket-secret-")
}

// Only a read tells a bucket's keys.
func TestABucketThatCannotBeReadBackGivesNoNullsToItsDependants(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{}).Needs("4.19")
	cloud.Offered("listObjectStoragePools", simulator.ObjectStore)
	remove := cloud.Inject(simulator.Fault{Code: 530, Text: "no database", Match: func(call simulator.Call) bool {
		return call.Command == "listBuckets" && call.Params.Has("id")
	}})
	w := cloud.Workspace().Configure(block("bucket", "it", `name = "unread"`, "quota = 1") +
		`resource "terraform_data" "client" { input = cloudstack_bucket.it.access_key }`)
	w.Fails("apply", "Cannot read back cloudstack_bucket ... no database")
	remove()
	acctest.Equal(cloud, "dependants", len(w.Objects("terraform_data.client")), 0)
	acctest.Equal(cloud, "the bucket in state", w.Object("cloudstack_bucket.it").Text("id"), acctest.One[storage.Bucket](cloud, "listBuckets").Id)
	w.Apply()
	key := acctest.One[storage.Bucket](cloud, "listBuckets").Accesskey
	acctest.Equal(cloud, "the dependant has the key", key != "" && strings.Contains(string(w.Object("terraform_data.client").Attributes["input"]), key), true)
	w.Destroy()
}
