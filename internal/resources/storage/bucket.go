package storage

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/modify"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/storage"
)

type bucketResource struct{ kit.Resource }

var (
	_ kit.NativeResource              = (*bucketResource)(nil)
	_ resource.ResourceWithModifyPlan = (*bucketResource)(nil)
)

// NewBucket returns the cloudstack_bucket resource.
func NewBucket() resource.Resource {
	return &bucketResource{kit.Resource{Name: "bucket"}}
}

type bucketModel struct {
	kit.TimeoutsModel
	ID         types.String `tfsdk:"id"`
	Name       types.String `tfsdk:"name"`
	Store      types.String `tfsdk:"object_store"`
	Quota      types.Int64  `tfsdk:"quota"`
	Policy     types.String `tfsdk:"policy"`
	Versioning types.Bool   `tfsdk:"versioning"`
	Encryption types.Bool   `tfsdk:"encryption"`
	Locking    types.Bool   `tfsdk:"object_locking"`
	Force      types.Bool   `tfsdk:"force_destroy"`
	URL        types.String `tfsdk:"url"`
	AccessKey  types.String `tfsdk:"access_key"`
	SecretKey  types.String `tfsdk:"secret_key"`
	Project    types.String `tfsdk:"project"`
}

var isBucketName = stringvalidator.RegexMatches(regexp.MustCompile(`^[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]$`),
	"must be 3 to 63 lowercase letters, digits, dots and hyphens, and begin and end with a letter or digit")

func (r *bucketResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "A bucket in an S3 object store. Needs CloudStack 4.19.\n\nMinIO and Cloudian refuse to delete a bucket that holds objects." +
			" Ceph erases them, and CloudStack cannot tell whether a bucket is empty. So on Ceph, and on any other kind of store," +
			" a bucket is destroyed or replaced only with `force_destroy`.",
		Attributes: map[string]schema.Attribute{
			"id":             attrs.ID(),
			"name":           attrs.RequiresReplace(attrs.Required("The name, unique in the store.", isBucketName)),
			"object_store":   attrs.OptionalComputed("The name or ID of the object store. Defaults to the cloud's only one. Changing it forces a replacement."),
			"quota":          attrs.OptionalComputedInt64("The most that it may hold, in GiB. Required from CloudStack 4.21. Cloudian takes only 0.", int64validator.AtLeast(0)),
			"policy":         attrs.WithPlanModifiers(attrs.OptionalComputed("`private`, or `public` to let anyone read it.", stringvalidator.OneOfCaseInsensitive("private", "public")), modify.IgnoreCase),
			"versioning":     attrs.OptionalComputedBool("Whether it keeps the earlier versions of objects."),
			"encryption":     attrs.OptionalComputedBool("Whether the store encrypts its objects. CloudStack cannot turn this on for Ceph."),
			"object_locking": attrs.BoolRequiresReplace(attrs.OptionalComputedBool("Whether objects can be locked against changes. CloudStack cannot turn this on for Ceph.")),
			"url":            attrs.Computed("The bucket's URL."),
			"access_key":     attrs.Sensitive(attrs.Computed("The owner's access key, which opens all its buckets in the store.")),
			"secret_key":     attrs.Sensitive(attrs.Computed("The secret of that key. It is kept in state.")),
			"project":        attrs.Project(),
			"force_destroy": attrs.BoolWithDefault("Whether destroying or replacing the bucket may erase its objects, on a store that does so."+
				" It must have been applied beforehand, and empties no bucket on the other stores. Defaults to `false`.", false),
		},
		Blocks: map[string]schema.Block{"timeouts": attrs.Timeouts(ctx)},
	}
}

func (m *bucketModel) fromAPI(b *storage.Bucket) {
	m.ID, m.Name, m.URL = types.StringValue(b.Id), types.StringValue(b.Name), types.StringValue(b.Url)
	m.Store, m.Project = values.StableNameOrID(m.Store, api.Named{ID: b.Objectstorageid, Name: b.Objectstore}), values.StableNameOrID(m.Project, api.Named{ID: b.Projectid, Name: b.Project})
	m.Quota, m.Policy = types.Int64Value(int64(b.Quota)), values.StringIgnoreCase(m.Policy, b.Policy)
	// The server repeats these two as it was asked for them, though it does nothing about them on Ceph.
	inForce := b.Provider != storage.CephStore
	m.Encryption, m.Locking = types.BoolValue(b.Encryption && inForce), types.BoolValue(b.Objectlocking && inForce)
	m.Versioning, m.Force = types.BoolValue(b.Versioning), values.Coalesce(m.Force, types.BoolValue(false))
	m.AccessKey, m.SecretKey = types.StringValue(b.Accesskey), types.StringValue(b.Secret())
}

func (r *bucketResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	kit.RunCreate(ctx, &r.Resource, req, resp, r.create, r.read)
}

func (r *bucketResource) create(ctx context.Context, m *bucketModel) error {
	p := &cloudstack.CreateBucketParams{}
	store, err := r.Client.Storage.ObjectStore(ctx, m.Store.ValueString())
	if err != nil {
		return errs.OnAttribute("object_store", err)
	}
	_, projectErr := kit.Resolve(ctx, "project", m.Project, r.Client.ProjectID, p.SetProjectid)
	if err := cmp.Or(m.checkOn(store.Providername), projectErr); err != nil {
		return err
	}
	p.SetObjectstorageid(store.Id)
	p.SetName(m.Name.ValueString())
	values.SetInt(m.Quota, p.SetQuota)
	values.SetString(m.Policy, func(policy string) { p.SetPolicy(strings.ToLower(policy)) })
	values.SetBool(m.Versioning, p.SetVersioning)
	values.SetBool(m.Encryption, p.SetEncryption)
	values.SetBool(m.Locking, p.SetObjectlocking)
	creation, err := r.Client.Storage.CreateBucket(ctx, p)
	if _, err = kit.WaitForCreate(ctx, &m.ID, creation, err); api.IsServerFailure(err) {
		return fmt.Errorf("%w\nThe server says so too when any account has a bucket of this name", err)
	}
	return err
}

func (r *bucketResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	kit.RunRead(ctx, &r.Resource, req, resp, r.read)
}

func (r *bucketResource) read(ctx context.Context, m *bucketModel) error {
	bucket, err := r.Client.Storage.Bucket(ctx, m.Project.ValueString(), m.ID.ValueString())
	if err == nil {
		m.fromAPI(bucket)
	}
	return err
}

func (r *bucketResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	kit.RunUpdate(ctx, &r.Resource, req, resp, r.update, r.read)
}

func (r *bucketResource) update(ctx context.Context, m, plan *bucketModel) error {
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
	return r.Client.Storage.UpdateBucket(ctx, p)
}

func (r *bucketResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	kit.RunDelete(ctx, &r.Resource, req, resp, func(ctx context.Context, m *bucketModel) error {
		b, err := r.Client.Storage.Bucket(ctx, m.Project.ValueString(), m.ID.ValueString())
		if err != nil {
			return err
		}
		if b.DeletionErases() && !m.Force.ValueBool() {
			return erasureError(b)
		}
		return r.Client.Storage.DeleteBucket(ctx, b.Projectid, b.Id)
	})
}
