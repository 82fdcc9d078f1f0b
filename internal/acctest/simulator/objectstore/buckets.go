package objectstore

import (
	"fmt"
	"reflect"
	"regexp"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
	"terraform-provider-cloudstack/internal/acctest/simulator/identity"
)

type bucket struct {
	cloud.Record
	store                           *store
	state, policy                   string
	quota                           int
	versioning, encryption, locking bool
}

var (
	buckets    = cloud.NewTable[*bucket](&cloud.Kind{Name: "bucket", Noun: "bucket", InstanceType: "Bucket", KeepsRow: true})
	bucketName = regexp.MustCompile(`^[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]$`)
)

func bucketPart() cloud.Part {
	const settings = " versioning:bool encryption:bool policy "
	return cloud.Part{
		Kinds: []*cloud.Kind{buckets.Kind},
		Commands: []cloud.Command{
			{Name: "createBucket", Since: since, Class: "bucket.CreateBucketCmd", Begin: createBucket,
				Params: cloud.OwnerParams + settings + "name! objectstorageid:objectstore! objectlocking:bool quota:int!>4.21"},
			{Name: "updateBucket", Since: since, Params: settings + "id:bucket! quota:int", Run: onBucket(func(r *cloud.Request, b *bucket) { b.configure(r) })},
			{Name: "deleteBucket", Since: since, Params: "id:bucket!", Run: onBucket(func(r *cloud.Request, b *bucket) { buckets.Remove(r, b) })},
			{Name: "listBuckets", Since: since, Params: cloud.ScopeParams + "id:bucket name", Run: func(r *cloud.Request) (cloud.Body, error) {
				return cloud.Listing[*bucket, cloud.Body]{Key: "bucket", Rows: buckets.All(r), Reply: cloud.With(r.Cloud, describeBucket), Scope: cloud.ByOwner}.Answer(r)
			}},
		},
		Replies: cloud.Replies{"listBuckets": reflect.TypeFor[bucketReply]()},
	}
}

type bucketReply struct {
	cloud.IdentityReply
	cloud.OwnerFields
	StoreID    string `json:"objectstorageid"`
	Store      string `json:"objectstore"`
	Provider   string `json:"provider"`
	State      string `json:"state"`
	Policy     string `json:"policy,omitempty"`
	Quota      int    `json:"quota,omitempty"`
	Versioning bool   `json:"versioning"`
	Encryption bool   `json:"encryption"`
	Locking    bool   `json:"objectlocking"`
	URL        string `json:"url,omitempty"`
	AccessKey  string `json:"accesskey,omitempty"`
	SecretKey  string `json:"usersecretkey,omitempty"`
}

// olderBucketReply is that of 4.19.
type olderBucketReply struct {
	bucketReply
	SecretKey string `json:"secretkey"`
}

// reply has the keys of the owner, which all its buckets share.
func (b *bucket) reply() bucketReply {
	owner := identity.FieldsWithAccount(b.Owner)
	owner.Domain, owner.DomainID = "", ""
	return bucketReply{
		b.Identity(), owner, b.store.ID, b.store.Name, b.store.provider, b.state, b.policy, b.quota, b.versioning, b.encryption, b.locking,
		"https://objects.example.com/" + b.Name, fmt.Sprint("access-", b.Owner.Number), fmt.Sprint("bucket-secret-", b.Owner.Number),
	}
}

func describeBucket(c *cloud.Cloud, b *bucket) cloud.Body {
	reply := b.reply()
	if c.Knows("4.20") {
		return cloud.Encode(reply)
	}
	older := olderBucketReply{reply, reply.SecretKey}
	older.bucketReply.SecretKey = ""
	return cloud.Encode(older)
}

func (b *bucket) configure(r *cloud.Request) {
	r.SetText("policy", &b.policy)
	r.SetFlag("versioning", &b.versioning)
	r.SetFlag("encryption", &b.encryption)
	b.quota = r.IntegerOr("quota", b.quota)
}

func createBucket(r *cloud.Request) (cloud.Work, error) {
	owner, err := r.Owner()
	if err != nil {
		return cloud.Work{}, err
	}
	b := &bucket{
		Record: cloud.Record{Name: r.Text("name"), Owner: owner}, store: cloud.Arg[*store](r, "objectstorageid"),
		state: "Allocated", locking: r.Flag("objectlocking"),
	}
	if !bucketName.MatchString(b.Name) {
		return cloud.Work{}, cloud.Invalid("Invalid Bucket Name: %s", b.Name)
	}
	buckets.Insert(r, b).configure(r)
	return cloud.Work{Created: b, Abandon: func() { buckets.Remove(r, b) }, Finish: func() (cloud.Body, error) {
		taken := buckets.Any(r, func(other *bucket) bool { return other.Name == b.Name && other.state != b.state })
		if taken || b.store.provider == cloudian && b.quota != 0 {
			buckets.Remove(r, b)
			return nil, cloud.Uncaught("Failed to create bucket with name: %s", b.Name)
		}
		b.state = "Created"
		// The result is made of the row as it was before the store gave it an address and keys.
		reply := b.reply()
		reply.URL, reply.AccessKey, reply.SecretKey = "", "", ""
		return cloud.Wrap("bucket", reply)
	}}, nil
}

func onBucket(act func(*cloud.Request, *bucket)) cloud.Handler {
	return func(r *cloud.Request) (cloud.Body, error) {
		b := cloud.Arg[*bucket](r, "id")
		if b.Removed {
			return nil, cloud.Invalid("Unable to find bucket with ID: %d", b.Number)
		}
		act(r, b)
		return cloud.Success()
	}
}
