package traits

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-framework-timeouts/resource/timeouts"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"

	"terraform-provider-cloudstack/internal/service/api"
)

// TimeoutsModel is embedded by the model of every type that waits.
type TimeoutsModel struct {
	Timeouts timeouts.Value `tfsdk:"timeouts"`
}

// TimeoutsBlock returns the field.
func (t TimeoutsModel) TimeoutsBlock() timeouts.Value { return t.Timeouts }

// Timed is a model that embeds TimeoutsModel.
type Timed interface{ TimeoutsBlock() timeouts.Value }

// Timeouts say how long each wait of an operation may take by default. Zero stands for api.DefaultJobTimeout.
// They bound each wait and not the whole, since an operation may queue behind any number of others.
type Timeouts struct{ Create, Update, Delete time.Duration }

// Block returns the timeouts block.
func (t Timeouts) Block(ctx context.Context) schema.Block {
	describe := func(operation string, byDefault time.Duration) string {
		return fmt.Sprintf("How long %s may take, such as `30m`. Defaults to `%s` for each of its steps, or to the provider's `timeout` if that is set.",
			operation, strings.Replace(strings.TrimSuffix(cmp.Or(byDefault, api.DefaultJobTimeout).String(), "0s"), "h0m", "h", 1))
	}
	block, _ := timeouts.Block(ctx, timeouts.Opts{
		Create: true, CreateDescription: describe("creation", t.Create),
		Update: true, UpdateDescription: describe("an update", t.Update),
		Delete: true, DeleteDescription: describe("deletion", t.Delete),
	}).(schema.SingleNestedBlock)
	block.MarkdownDescription = "Limits on how long each operation may take."
	return block
}

// TimeoutEntry is an entry of the timeouts block, such as model.Timeouts.Create.
type TimeoutEntry func(context.Context, time.Duration) (time.Duration, diag.Diagnostics)

// Bound limits an operation by an entry of the timeouts block, or else each of its waits by the type's default.
func Bound(ctx context.Context, entry TimeoutEntry, byDefault time.Duration) (context.Context, context.CancelFunc) {
	// The block's validator has refused what cannot be parsed.
	if limit, _ := entry(ctx, 0); limit > 0 {
		return context.WithTimeout(ctx, limit)
	}
	return context.WithCancel(api.WithDefaultJobTimeout(ctx, byDefault))
}
