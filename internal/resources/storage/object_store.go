package storage

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework-validators/mapvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/storage"
)

type objectStoreModel struct {
	lifecycle.IDModel
	Name             types.String `tfsdk:"name"`
	URL              types.String `tfsdk:"url"`
	Provider         types.String `tfsdk:"storage_provider"`
	Size             types.Int64  `tfsdk:"size"`
	AccessKey        types.String `tfsdk:"access_key"`
	AccessKeyWO      types.String `tfsdk:"access_key_wo"`
	AccessKeyVersion types.Int64  `tfsdk:"access_key_wo_version"`
	SecretKey        types.String `tfsdk:"secret_key"`
	SecretKeyWO      types.String `tfsdk:"secret_key_wo"`
	SecretKeyVersion types.Int64  `tfsdk:"secret_key_wo_version"`
	Details          types.Map    `tfsdk:"details"`
}

const (
	objectStoreKind = "object store"
	// anyName is what a new store also announces, for a bucket that names none.
	anyName = "*"
)

// storeReleases holds the first release of each provider that CloudStack comes with.
var storeReleases = map[string]string{storage.MinIOStore: "4.19", storage.SimulatorStore: "4.19", storage.CephStore: "4.20", storage.CloudianStore: "4.21"}

var objectStore = &lifecycle.Definition[objectStoreModel, cloudstack.ObjectStoragePool]{
	Name:   "object_store",
	Schema: objectStoreSchema,
	Arguments: args.Join(args.All(args.Facts{Edit: args.Replaces, Unreported: true, WriteOnly: true}, "access_key", "secret_key"), args.Table{
		"name":             {Edit: args.InPlace},
		"url":              {Edit: args.InPlace},
		"storage_provider": {Edit: args.Replaces},
		"size":             {Edit: args.InPlace, Default: types.Int64Value(0), Since: "4.21"},
		"details":          {Edit: args.Replaces, Unreported: true},
	}),
	Commands: kit.Commands{
		Create: []string{"addObjectStoragePool", "listObjectStoragePools"}, Delete: []string{"deleteObjectStoragePool"},
		Edit: map[string][]string{"updateObjectStoragePool": {"name", "url", "size"}},
	},
	Since:        "4.19",
	ReferredToAs: objectStoreKind,
	Create:       addObjectStore,
	Find: func(ctx context.Context, o *kit.Operation, m *objectStoreModel) (*cloudstack.ObjectStoragePool, error) {
		return o.Client.Storage.ObjectStoreByID(ctx, m.ID.ValueString())
	},
	FromAPI: func(m *objectStoreModel, store *cloudstack.ObjectStoragePool) {
		m.ID, m.Name, m.Provider = types.StringValue(store.Id), types.StringValue(store.Name), types.StringValue(store.Providername)
		m.URL, m.Size = values.String(m.URL, store.Url), types.Int64Value(store.Storagetotal>>30)
	},
	Update: updateObjectStore,
	Delete: func(ctx context.Context, o *kit.Operation, m *objectStoreModel) error {
		return o.Client.Storage.DeleteObjectStore(ctx, m.ID.ValueString())
	},
	Plan: planObjectStore,
	Users: &lifecycle.Users[objectStoreModel]{
		Find: func(ctx context.Context, o *kit.Operation, m *objectStoreModel) []string {
			return o.Client.Storage.ObjectStoreBuckets(ctx, m.ID.ValueString())
		},
		Consequence: "The server refuses to delete it until they are gone, so the apply fails unless this plan destroys them first.",
	},
	Search: func(ctx context.Context, o *kit.Operation, s api.Search) ([]*cloudstack.ObjectStoragePool, error) {
		return o.Client.Storage.SearchObjectStores(ctx, s)
	},
}

func objectStoreSchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "An S3 object store, in which users can make buckets. The server contacts it when it is added, and when `url` changes." +
			" CloudStack cannot change a store's keys, and refuses to delete a store in which it has buckets. So give it keys that need no rotation.",
		Attributes: map[string]schema.Attribute{
			"name": attrs.Required("Name of the store, unique in the cloud.", validate.NotEmpty),
			"url": attrs.Required("The URL of the store's API, unique in the cloud. For Cloudian, that of its admin API.",
				validate.NotEmpty, validate.FitsParameter, isWebURL),
			"storage_provider": attrs.Required("The driver: `MinIO`, `Ceph` (from CloudStack 4.20), `Cloudian HyperStore` (from 4.21), or another that"+
				" the server has.", validate.NotEmpty),
			"size": attrs.OptionalComputedInt64("The store's capacity in GiB, against which CloudStack reports its use. 0 stands for unknown.",
				int64validator.AtLeast(0)),
			"access_key": attrs.Secret("The access key of the store's administrator. For Cloudian, the user name."),
			"secret_key": attrs.Secret("The secret that goes with `access_key`."),
			"details": attrs.OptionalMap("Further settings of the driver, such as Cloudian's `s3Url`, `iamUrl` and `validateSSL`.",
				mapvalidator.KeysAre(stringvalidator.NoneOfCaseInsensitive(storage.AccessKeyDetail, storage.SecretKeyDetail))),
		},
	}
}

func addObjectStore(ctx context.Context, o *kit.Operation, m *objectStoreModel) (*api.Creation[cloudstack.ObjectStoragePool], error) {
	p := &cloudstack.AddObjectStoragePoolParams{}
	p.SetName(m.Name.ValueString())
	p.SetUrl(m.URL.ValueString())
	p.SetProvider(m.Provider.ValueString())
	values.SetInt(values.NonZero(m.Size), p.SetSize)
	details := values.ToMap(m.Details)
	values.SetString(o.Secret("access_key", m.AccessKey), func(key string) { details[storage.AccessKeyDetail] = key })
	values.SetString(o.Secret("secret_key", m.SecretKey), func(key string) { details[storage.SecretKeyDetail] = key })
	p.SetDetails(details)
	creation, err := o.Client.Storage.AddObjectStore(ctx, p)
	if err != nil {
		return nil, lifecycle.AdviseImport("name", err)
	}
	// The reply lacks the URL and the size, which only a read tells.
	return api.Made[cloudstack.ObjectStoragePool](creation.ID, nil), nil
}

func updateObjectStore(ctx context.Context, o *kit.Operation, m, plan *objectStoreModel) error {
	// The server checks only those of a new store.
	if !m.Name.Equal(plan.Name) || !m.URL.Equal(plan.URL) {
		if err := plan.checkUnique(ctx, o, m.ID.ValueString()); err != nil {
			return err
		}
	}
	p := &cloudstack.UpdateObjectStoragePoolParams{}
	p.SetId(m.ID.ValueString())
	var edits values.Changes
	edits.String(m.Name, plan.Name, p.SetName)
	edits.String(m.URL, plan.URL, p.SetUrl)
	values.SetChangedInt(&edits, m.Size, plan.Size, p.SetSize)
	if !edits.Any {
		return nil
	}
	return o.Client.Storage.UpdateObjectStore(ctx, p)
}

// checkUnique refuses a name or a URL that another store has than the one with ownID.
func (m *objectStoreModel) checkUnique(ctx context.Context, o *kit.Operation, ownID string) error {
	stores, err := o.Client.Storage.SearchObjectStores(ctx, api.Search{})
	for _, other := range stores {
		switch {
		case other.Id == ownID:
		case strings.EqualFold(other.Name, m.Name.ValueString()):
			return errs.OnAttribute("name", fmt.Errorf("the cloud has another object store named %q (%s)", other.Name, other.Id))
		case other.Url != "" && strings.EqualFold(other.Url, m.URL.ValueString()):
			return errs.OnAttribute("url", fmt.Errorf("the object store %q (%s) has this URL already", other.Name, other.Id))
		}
	}
	return err
}

// planObjectStore also sees the second half of each replacement, as a create.
func planObjectStore(ctx context.Context, p *planning.Planner[objectStoreModel]) {
	config, old := &p.Config, p.Predecessor(ctx, p.Prior.ID, types.StringNull())
	name := config.Provider.ValueString()
	release, known := storeReleases[name]
	if !p.Creating {
		if !known && name != "" && !p.Plan.Provider.Equal(p.Prior.Provider) {
			p.AddError(errs.OnAttribute("storage_provider", fmt.Errorf("CloudStack comes with no provider %q, so the replacement may fail."+
				" If your server has it, taint the store to have it made anew", name)))
		}
		return
	}
	p.Names.Announce(objectStoreKind, anyName, "")
	if old != nil {
		p.AddError(p.Plan.checkUnique(ctx, p.Operation, old.ID))
	}
	if !known || name == storage.SimulatorStore {
		return
	}
	p.RequireVersion(ctx, p.Diagnostics, path.Root("storage_provider"), release)
	if values.IsEmpty(values.Coalesce(config.AccessKeyWO, config.AccessKey)) || values.IsEmpty(values.Coalesce(config.SecretKeyWO, config.SecretKey)) {
		p.AddError(errs.OnAttribute("secret_key", errors.New("a new "+name+" store needs `access_key` and `secret_key`, or their write-only forms")))
	}
}
