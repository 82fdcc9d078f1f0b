package storage

import (
	"context"
	"regexp"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/modify"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/storage"
)

type bucketModel struct {
	lifecycle.IDModel
	traits.OwnerModel
	traits.TimeoutsModel
	Name        types.String `tfsdk:"name"`
	Store       types.String `tfsdk:"object_store"`
	Quota       types.Int64  `tfsdk:"quota"`
	Policy      types.String `tfsdk:"policy"`
	Versioning  types.Bool   `tfsdk:"versioning"`
	Encryption  types.Bool   `tfsdk:"encryption"`
	Locking     types.Bool   `tfsdk:"object_locking"`
	Force       types.Bool   `tfsdk:"force_destroy"`
	URL         types.String `tfsdk:"url"`
	AccessKey   types.String `tfsdk:"access_key"`
	SecretKey   types.String `tfsdk:"secret_key"`
	StoreSecret types.Bool   `tfsdk:"store_secret_key"`
}

var isBucketName = stringvalidator.RegexMatches(regexp.MustCompile(`^[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]$`),
	"must be 3 to 63 lowercase letters, digits, dots and hyphens, and begin and end with a letter or digit")

var bucket = &lifecycle.Definition[bucketModel, storage.Bucket]{
	Name:   "bucket",
	Schema: bucketSchema,
	Arguments: args.Table{
		"name":         {Edit: args.Replaces},
		"object_store": {Edit: args.Decided, Omitted: args.ServerChooses},
		// The server would hand a 0 on to the store, which may take it for a limit.
		"quota":            {Edit: args.InPlace, Default: types.Int64Value(0), Irreversible: true},
		"policy":           {Edit: args.InPlace, Default: types.StringValue("private")},
		"versioning":       {Edit: args.InPlace, Default: types.BoolValue(false)},
		"encryption":       {Edit: args.InPlace, Default: types.BoolValue(false)},
		"object_locking":   {Edit: args.Replaces, Default: types.BoolValue(false)},
		"force_destroy":    {Edit: args.Local},
		"store_secret_key": {Edit: args.Local},
	},
	Commands: kit.Commands{
		Create: []string{"createBucket", "listBuckets"}, Delete: []string{"deleteBucket"},
		Edit: map[string][]string{"updateBucket": {"quota", "policy", "versioning", "encryption"}},
	},
	Owner: func(b *storage.Bucket) traits.Holder {
		return traits.Holder{ProjectID: b.Projectid, Project: b.Project, Account: b.Account, DomainID: b.Domainid}
	},
	Since:       "4.19",
	Create:      createBucket,
	Find:        findBucket,
	FromAPI:     (*bucketModel).fromAPI,
	Update:      updateBucket,
	Delete:      deleteBucket,
	Plan:        planBucket,
	PlanDestroy: planBucketDeletion,
	Search: func(ctx context.Context, o *kit.Operation, s api.Search) ([]*storage.Bucket, error) {
		return o.Client.Storage.SearchBuckets(ctx, s)
	},
}

func bucketSchema() schema.Schema {
	const notOnCeph = " CloudStack cannot turn this on for Ceph."
	policy := attrs.OptionalComputed("`private`, or `public` to let anyone read it.", validate.OneOfOrEmpty("private", "public"))
	return schema.Schema{
		MarkdownDescription: "A bucket in an S3 object store.\n\nMinIO and Cloudian refuse to delete a bucket that holds objects." +
			" Ceph erases them, and CloudStack cannot tell whether a bucket is empty. So on Ceph, and on any other kind of store," +
			" a bucket is destroyed or replaced only with `force_destroy`.",
		Attributes: map[string]schema.Attribute{
			"name":         attrs.Required("Name of the bucket, unique in the store.", isBucketName),
			"object_store": attrs.OptionalComputed("The name or ID of the object store. Defaults to the cloud's only one. Changing it forces a replacement."),
			"quota": attrs.OptionalComputedInt64("The size limit of the bucket, in GiB. Required from CloudStack 4.21."+
				" Cloudian takes only 0.", int64validator.AtLeast(0)),
			"policy":         attrs.WithPlanModifiers(policy, modify.IgnoreCase),
			"versioning":     attrs.OptionalComputedBool("Whether it keeps the earlier versions of objects."),
			"encryption":     attrs.OptionalComputedBool("Whether the store encrypts its objects." + notOnCeph),
			"object_locking": attrs.OptionalComputedBool("Whether objects can be locked against changes." + notOnCeph),
			"url":            attrs.Computed("The bucket's URL."),
			"access_key":     attrs.Sensitive(attrs.Computed("The owner's access key, which opens all its buckets in the store.")),
			"secret_key":     attrs.Sensitive(attrs.Computed("The secret key that goes with `access_key`. It is null if `store_secret_key` is false.")),
			"store_secret_key": attrs.BoolWithDefault("Whether `secret_key` is kept in state. The ephemeral resource `cloudstack_bucket_keys` reads"+
				" it either way. Defaults to `true`.", true),
			"force_destroy": attrs.BoolWithDefault("Whether destroying or replacing the bucket may erase its objects, on a store that does so."+
				" Apply it before the destroy. On MinIO and Cloudian you must still empty the bucket yourself. Defaults to `false`.", false),
		},
	}
}

func storeOf(b *storage.Bucket) api.Named {
	return api.Named{ID: b.Objectstorageid, Name: b.Objectstore}
}

func (m *bucketModel) fromAPI(b *storage.Bucket) {
	m.ID, m.Name, m.URL = types.StringValue(b.Id), types.StringValue(b.Name), types.StringValue(b.Url)
	m.Store = values.StableNameOrID(m.Store, storeOf(b))
	m.Quota, m.Policy = types.Int64Value(int64(b.Quota)), values.StringIgnoreCase(m.Policy, b.Policy)
	// The server repeats these two as it was asked for them, though it does nothing about them on Ceph.
	inForce := b.Provider != storage.CephStore
	m.Encryption, m.Locking = types.BoolValue(b.Encryption && inForce), types.BoolValue(b.Objectlocking && inForce)
	m.Versioning, m.Force = types.BoolValue(b.Versioning), values.Coalesce(m.Force, types.BoolValue(false))
	m.AccessKey, m.SecretKey = types.StringValue(b.Accesskey), values.StoredSecret(&m.StoreSecret, b.Secret())
}

func createBucket(ctx context.Context, o *kit.Operation, m *bucketModel) (*api.Creation[storage.Bucket], error) {
	store, err := o.Client.Storage.ObjectStore(ctx, m.Store.ValueString())
	if err != nil {
		return nil, errs.OnAttribute("object_store", err)
	}
	if err := m.checkOn(store.Providername); err != nil {
		return nil, err
	}
	p := &cloudstack.CreateBucketParams{}
	o.Owner.Set(p)
	p.SetObjectstorageid(store.Id)
	p.SetName(m.Name.ValueString())
	values.SetInt(m.Quota, p.SetQuota)
	values.SetString(m.Policy, func(policy string) { p.SetPolicy(strings.ToLower(policy)) })
	values.SetBool(m.Versioning, p.SetVersioning)
	values.SetBool(m.Encryption, p.SetEncryption)
	values.SetBool(m.Locking, p.SetObjectlocking)
	return o.Client.Storage.CreateBucket(ctx, p)
}

func findBucket(ctx context.Context, o *kit.Operation, m *bucketModel) (*storage.Bucket, error) {
	b, err := o.Client.Storage.Bucket(ctx, m.Project.ValueString(), m.ID.ValueString())
	if err != nil {
		return nil, err
	}
	return b, o.Client.Storage.FillBucketDomain(ctx, b)
}

func updateBucket(ctx context.Context, o *kit.Operation, m, plan *bucketModel) error {
	p := &cloudstack.UpdateBucketParams{}
	p.SetId(m.ID.ValueString())
	var edits values.Changes
	values.SetChangedInt(&edits, m.Quota, plan.Quota, p.SetQuota)
	edits.String(m.Policy, plan.Policy, func(policy string) { p.SetPolicy(strings.ToLower(policy)) })
	edits.Bool(m.Versioning, plan.Versioning, p.SetVersioning)
	edits.Bool(m.Encryption, plan.Encryption, p.SetEncryption)
	if !edits.Any {
		return nil
	}
	return o.Client.Storage.UpdateBucket(ctx, p)
}

func deleteBucket(ctx context.Context, o *kit.Operation, m *bucketModel) error {
	b, err := o.Client.Storage.Bucket(ctx, m.Project.ValueString(), m.ID.ValueString())
	if err != nil {
		return err
	}
	if b.DeletionErases() && !m.Force.ValueBool() {
		return erasureError(b)
	}
	return o.Client.Storage.DeleteBucket(ctx, b.Projectid, b.Id)
}
