package datasources

import (
	"context"
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/errs"
)

// The parts of the data sources that report rows for a few arguments, and have no filters.

var digestID = schema.StringAttribute{MarkdownDescription: "A digest of the arguments.", Computed: true}

// digest gives the ID that 0.6.0 gave.
func digest(prefix string, arguments ...string) types.String {
	var joined strings.Builder
	for _, argument := range arguments {
		if argument != "" {
			joined.WriteString(argument + "-")
		}
	}
	sum := sha256.Sum256([]byte(joined.String()))
	return types.StringValue(fmt.Sprintf("%s-%x", prefix, sum[:4]))
}

func optional(description string, validators ...validator.String) schema.StringAttribute {
	return schema.StringAttribute{MarkdownDescription: description, Optional: true, Validators: validators}
}

// report has read complete the configuration.
func report[M any](ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse, what string, read func(context.Context, *M) error) {
	var m M
	if !errs.Append(&resp.Diagnostics, req.Config.Get(ctx, &m)) && !errs.Add(&resp.Diagnostics, "Cannot read the "+what, read(ctx, &m)) {
		resp.Diagnostics.Append(resp.State.Set(ctx, &m)...)
	}
}
