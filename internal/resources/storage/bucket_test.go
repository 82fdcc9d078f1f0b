package storage_test

import (
	"fmt"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/contract"
	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/service/api"
)

func TestBucketContract(t *testing.T) {
	type bucket = cloudstack.Bucket
	contract.Run(t, "cloudstack_bucket", func(s *contract.Site) contract.Spec[bucket] {
		store := s.Offered("listObjectStoragePools", s.ObjectStore)
		return contract.Spec[bucket]{
			Find:  contract.Named[bucket](s, "listBuckets"),
			Facts: func(b bucket) []string { return []string{fmt.Sprint(b.Quota, b.Versioning)} },
			Check: func(b bucket, state acctest.Object) {
				contract.Equal(s, "secret_key", state.Text("secret_key"), b.Usersecretkey)
			},
			Config: s.InProject() + contract.Args("name", s.Name("logs")),
			Create: contract.Stage{
				Config: contract.Args("object_store", s.ObjectStore, "quota", "10"), Facts: []string{"10 false"}, Alike: contract.Args("object_store", store),
			},
			Edit:   contract.Stage{Config: contract.Args("object_store", s.ObjectStore, "quota", "20", "versioning", "true", "policy", "private"), Facts: []string{"20 true"}},
			Drift:  func(b bucket) { s.Do("updateBucket", "id", b.Id, "quota", "5") },
			Delete: func(b bucket) { s.Do("deleteBucket", "id", b.Id) },
		}
	}, contract.Since("4.19.0.0"))
}

func TestABucketWhoseNameIsTakenIsNotAdopted(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{})
	theirs := cloud.Make("createBucket", "name", "logs", "quota", "1", "objectstorageid", cloud.IDOf("listObjectStoragePools", simulator.ObjectStore))
	w := cloud.Workspace().Configure(`resource "cloudstack_bucket" "it" { name = "logs" }`)
	w.Fails("plan", "a new bucket needs `quota`")
	w.Configure("resource \"cloudstack_bucket\" \"it\" {\nname = \"logs\"\nquota = 1\n}").Fails("apply", "when any account has a bucket of this name")
	w.Destroy()
	acctest.Equal(cloud, "left", acctest.One[api.Named](cloud, "listBuckets").ID, theirs)
}
