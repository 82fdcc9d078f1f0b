package lifecycle

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/raw"
	"terraform-provider-cloudstack/internal/service/core"
)

// Users says what uses an object.
type Users[M any] struct {
	// Find describes them. It is a courtesy, so it reports what it can see.
	Find func(ctx context.Context, o *kit.Operation, m *M) []string
	// Consequence is what becomes of them when the object is replaced, such as MustBeUnused.
	Consequence string
}

// Casualties says what the server deletes along with an object.
type Casualties[M any] struct {
	// Find describes them. A guard rests on it, so its failure stops the deletion.
	Find func(ctx context.Context, o *kit.Operation, m *M) ([]string, error)
	// OptIn names the flag that allows it, if there is one.
	OptIn string
}

// Guard belongs in a delete, since -replace, a taint and replace_triggered_by reach a plan only as a create.
func (c *Casualties[M]) Guard(ctx context.Context, o *kit.Operation, m *M, state tftypes.Value) error {
	if c == nil || c.OptIn != "" && !raw.IsUnset(raw.At(state, c.OptIn)) {
		return nil
	}
	lost, err := c.Find(ctx, o, m)
	if err != nil || len(lost) == 0 {
		return err
	}
	advice := "Delete or move them first"
	if c.OptIn != "" {
		advice += fmt.Sprintf(", or apply `%s = true` and then try again", c.OptIn)
	}
	return fmt.Errorf("nothing was deleted, because that would also erase %s. %s", core.Enumerate(lost), advice)
}
