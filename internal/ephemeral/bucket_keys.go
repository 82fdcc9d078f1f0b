package ephemeral

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/ephemeral"
	"github.com/hashicorp/terraform-plugin-framework/ephemeral/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/errs"
)

type bucketKeys struct{ base }

// NewBucketKeys returns the cloudstack_bucket_keys ephemeral resource.
func NewBucketKeys() ephemeral.EphemeralResource { return &bucketKeys{base{name: "bucket_keys"}} }

type bucketKeysModel struct {
	BucketID  types.String `tfsdk:"bucket_id"`
	AccessKey types.String `tfsdk:"access_key"`
	SecretKey types.String `tfsdk:"secret_key"`
}

func (e *bucketKeys) Schema(_ context.Context, _ ephemeral.SchemaRequest, resp *ephemeral.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "The S3 keys of a bucket's owner. Set `store_secret_key = false` on the `cloudstack_bucket` to keep the secret out of state.",
		Attributes: map[string]schema.Attribute{
			"bucket_id":  requiredID("The ID of the bucket."),
			"access_key": secret("The access key, which opens all the owner's buckets in the store."),
			"secret_key": secret("The secret of that key."),
		},
	}
}

func (e *bucketKeys) Open(ctx context.Context, req ephemeral.OpenRequest, resp *ephemeral.OpenResponse) {
	open(ctx, req, resp, "Cannot read the bucket's keys", func(m *bucketKeysModel) error {
		bucket, err := e.Client.Storage.Bucket(ctx, e.DefaultProject.ValueString(), m.BucketID.ValueString())
		if err == nil {
			m.AccessKey, m.SecretKey = types.StringValue(bucket.Accesskey), types.StringValue(bucket.Secret())
		}
		return errs.OnAttribute("bucket_id", err)
	})
}
