package settings

import (
	"context"
	"errors"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/private"
	"terraform-provider-cloudstack/internal/service/settings"
)

// earlierKey holds the value that a destroy brings back. Without one, the setting is reset.
const earlierKey private.Key[*string] = "earlier_value"

// earlierValue returns nil for a value that is secret or cannot be read, and for an object that only follows the global value.
func earlierValue(ctx context.Context, o *kit.Operation, m *configurationModel) *string {
	at := m.setting()
	held, _ := o.Client.Settings.Configuration(ctx, at)
	if held == nil || held.Category == "Secure" || !m.setsValue() || !m.ValueVersion.IsNull() {
		return nil
	}
	if at.Scope != "" {
		if global, _ := o.Client.Settings.Configuration(ctx, settings.Setting{Name: at.Name}); global == nil || global.Value == held.Value {
			return nil
		}
	}
	return &held.Value
}

func restoreValue(ctx context.Context, o *kit.Operation, m *configurationModel) error {
	if !m.setsValue() {
		return nil
	}
	earlier := earlierKey.Get(ctx, o.Private, o.Diagnostics)
	if earlier == nil {
		return o.Client.Settings.ResetConfiguration(ctx, m.setting())
	}
	// The value of an object that is gone went with it.
	if err := o.Client.Settings.SetConfiguration(ctx, m.setting(), *earlier); !errors.Is(err, settings.ErrScopeGone) {
		return err
	}
	return nil
}
