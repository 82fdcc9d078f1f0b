package args

import (
	"context"
	"encoding/json"
	"maps"
	"math/big"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-cloudstack/internal/kit/private"
	"terraform-provider-cloudstack/internal/kit/raw"
)

// Memory is what private state holds about an object's arguments.
type Memory struct {
	// Imported is set for an object whose unreported arguments are not known, and Trusted until its first apply is over.
	Imported, Trusted bool
	// Configured names the arguments that the latest apply had, of those that have a default or are Planned.
	Configured []string

	unapplied map[string]json.RawMessage
	displayed map[string]string
	owed      map[string]string
}

var (
	configuredKey = private.Key[[]string]("configured")
	unappliedKey  = private.Key[map[string]json.RawMessage]("never_applied")
	owedKey       = private.Key[map[string]string]("owed")
	// displayedKey is where 1.0.0 kept the same values, in the form of tftypes.Value.String.
	displayedKey = private.Key[map[string]string]("unapplied")
)

// Recall reads the memory.
func Recall(ctx context.Context, state private.State, diags *diag.Diagnostics) Memory {
	return Memory{
		Imported: private.Imported.Get(ctx, state, diags), Trusted: private.Trusted(ctx, state, diags),
		Configured: configuredKey.Get(ctx, state, diags), owed: owedKey.Get(ctx, state, diags),
		unapplied: unappliedKey.Get(ctx, state, diags), displayed: displayedKey.Get(ctx, state, diags),
	}
}

// Owe remembers the value that an attribute had before an operation moved it aside and then failed.
// The next plan goes back to it, unless the configuration has another.
func Owe(ctx context.Context, state private.State, attribute, value string, diags *diag.Diagnostics) {
	if owedKey.Get(ctx, state, diags)[attribute] == "" {
		owedKey.Set(ctx, state, map[string]string{attribute: value}, diags)
	}
}

// Applied remembers which arguments a configuration has, so that a later plan can tell a removal from an omission.
// After a failure the earlier ones stay too, since their removal may not have been sent.
func (t Table) Applied(ctx context.Context, config tftypes.Value, state private.State, diags *diag.Diagnostics) {
	earlier := configuredKey.Get(ctx, state, diags)
	if !diags.HasError() {
		owedKey.Remove(ctx, state, diags)
	}
	// The trait plans the removal of tags, for every type that has it.
	if _, tagged := raw.Entries(config)["tags_all"]; tagged {
		t = Join(t, Table{"tags": {Omitted: Planned}})
	}
	names := slices.DeleteFunc(t.names(), func(name string) bool {
		owed := diags.HasError() && slices.Contains(earlier, name)
		return !t[name].hasDefault() && t[name].Omitted != Planned || raw.At(config, name).IsNull() && !owed
	})
	if len(names) > 0 {
		configuredKey.Set(ctx, state, names, diags)
	} else {
		configuredKey.Remove(ctx, state, diags)
	}
}

// Refreshed remembers the Unapplied values that a refresh has contradicted, and returns the state to save.
func (t Table) Refreshed(ctx context.Context, before, after tftypes.Value, state private.State, diags *diag.Diagnostics) tftypes.Value {
	for name, value := range owedKey.Get(ctx, state, diags) {
		if strings.EqualFold(raw.Text(raw.At(after, name)), value) {
			owedKey.Remove(ctx, state, diags)
		}
	}
	for name, facts := range t {
		if !facts.Unapplied {
			continue
		}
		recorded, held := raw.At(before, name), raw.At(after, name)
		if recorded.IsNull() || facts.same(recorded, held) {
			continue
		}
		unapplied := map[string]json.RawMessage{}
		maps.Copy(unapplied, unappliedKey.Get(ctx, state, diags))
		unapplied[name] = encode(recorded)
		unappliedKey.Set(ctx, state, unapplied, diags)
		// A plan may keep a prior value against the configuration only if it is not null.
		if held.IsNull() {
			after = raw.With(after, name, raw.Zero(recorded.Type()))
		}
	}
	return after
}

func (m Memory) neverApplied(name string, planned tftypes.Value) bool {
	if planned.IsNull() || !planned.IsFullyKnown() {
		return false
	}
	if recorded, found := m.unapplied[name]; found {
		held, err := tfprotov6.RawState{JSON: recorded}.Unmarshal(planned.Type())
		return err == nil && held.Equal(planned)
	}
	return m.displayed[name] == planned.String()
}

// encode writes a known value as JSON, in the form that state has.
func encode(value tftypes.Value) json.RawMessage {
	var text string
	var flag bool
	var number big.Float
	var encoded []byte
	// None of these can fail: the value is known, and has the type that is asked for.
	switch kind := value.Type(); {
	case value.IsNull():
		return []byte("null")
	case kind.Is(tftypes.String):
		_ = value.As(&text)
		encoded, _ = json.Marshal(text)
	case kind.Is(tftypes.Bool):
		_ = value.As(&flag)
		encoded, _ = json.Marshal(flag)
	case kind.Is(tftypes.Number):
		_ = value.As(&number)
		encoded = []byte(number.Text('f', -1))
	case kind.Is(tftypes.Map{}) || kind.Is(tftypes.Object{}):
		entries := map[string]json.RawMessage{}
		for key, entry := range raw.Entries(value) {
			entries[key] = encode(entry)
		}
		encoded, _ = json.Marshal(entries)
	default:
		elements := []json.RawMessage{}
		for _, element := range raw.Elements(value) {
			elements = append(elements, encode(element))
		}
		encoded, _ = json.Marshal(elements)
	}
	return encoded
}
