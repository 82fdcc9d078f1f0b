package fastpath

import (
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/raw"
)

// restores reports whether a removed argument goes back to its default. Nothing else that follows
// from the table of arguments can touch a plan in which no value changes.
func (l *server[M]) restores(ctx context.Context, p *planning.Planner[M]) bool {
	memory := args.Recall(ctx, p.Private, p.Diagnostics)
	var involved []string
	for _, f := range l.fields {
		if slices.Contains(memory.Configured, f.name) && f.get(&p.Config).IsNull() {
			involved = append(involved, f.name, l.arguments[f.name].DefaultFrom)
		}
	}
	if len(involved) == 0 {
		return false
	}
	// The trait plans that removal, from a memory that this planner lacks.
	if slices.Contains(involved, "tags") && !raw.IsEmpty(raw.At(l.part(ctx, &p.Prior, involved), "tags")) {
		return true
	}
	memory.Configured = slices.DeleteFunc(memory.Configured, func(name string) bool { return !slices.Contains(involved, name) })
	planned := l.part(ctx, &p.Plan, involved)
	change := args.Change{Config: l.part(ctx, &p.Config, involved), Prior: l.part(ctx, &p.Prior, involved), Plan: planned, Memory: memory}
	return len(l.arguments.Restore(&change)) > 0 || !change.Plan.Equal(planned)
}

// part returns an object with only the named attributes of a model.
func (l layout[M]) part(ctx context.Context, m *M, names []string) tftypes.Value {
	kinds, attributes := map[string]tftypes.Type{}, map[string]tftypes.Value{}
	for _, f := range l.fields {
		if slices.Contains(names, f.name) {
			// The value was decoded from this type, so it converts back.
			attributes[f.name], _ = f.get(m).ToTerraformValue(ctx)
			kinds[f.name] = f.wireKind
		}
	}
	return tftypes.NewValue(tftypes.Object{AttributeTypes: kinds}, attributes)
}
