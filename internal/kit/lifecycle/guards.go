package lifecycle

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/service/core"
)

// Users says what uses an object.
type Users[M any] struct {
	// Find describes them. It is a courtesy, so it reports what it can see.
	Find func(ctx context.Context, o *kit.Operation, m *M) []string
	// Consequence is what becomes of them when the object is replaced, such as MustBeUnused.
	Consequence string
}

// Casualties describes what the server would delete along with an object. A guard rests on it, so its failure stops the deletion.
type Casualties[M any] func(ctx context.Context, o *kit.Operation, m *M) ([]string, error)

// ForceModel is embedded by the model of a type whose deletion can take other objects along.
type ForceModel struct {
	Force types.Bool `tfsdk:"force_destroy"`
}

func (m *ForceModel) forced() bool { return m.Force.ValueBool() }

type forceable interface{ forced() bool }

const forceArgument = "force_destroy"

func forceAttribute() schema.Attribute {
	return schema.BoolAttribute{
		MarkdownDescription: "Whether destroying or replacing this may erase what it still holds. Apply it before the destroy." +
			" Without it, the deletion fails with a list of those objects.",
		Optional: true,
	}
}

// guard belongs in a delete, since -replace, a taint and replace_triggered_by reach a plan only as a create.
// By then, the CLI has also destroyed those objects of the configuration that depend on this one.
func (c Casualties[M]) guard(ctx context.Context, o *kit.Operation, m *M) error {
	if c == nil || mustHave[forceable](m).forced() {
		return nil
	}
	return c.Refuse(ctx, o, m, forceArgument)
}

// Refuse is the guard by itself, for a type whose opt-in has another name.
func (c Casualties[M]) Refuse(ctx context.Context, o *kit.Operation, m *M, optIn string) error {
	lost, err := c(ctx, o, m)
	if err != nil || len(lost) == 0 {
		return err
	}
	return fmt.Errorf("it was not deleted, because that would also erase %s. Delete or move them first, or apply `%s = true` and then try again",
		core.Enumerate(lost), optIn)
}
