package rulelist

import (
	"context"

	"terraform-provider-cloudstack/internal/service/api"
)

// SettleAll asks what the provisional ones among the IDs stand for, and reports whether all their jobs have ended.
func (l *List) SettleAll(ctx context.Context, ids []string) (ended bool, _ error) {
	l.settled = map[string]string{}
	for _, id := range ids {
		if l.Settle == nil || !api.IsProvisional(id) {
			continue
		}
		settled, err := l.Settle(ctx, id)
		if err != nil || settled == id {
			return false, err
		}
		l.settled[id] = settled
	}
	return true, nil
}

// Settled returns the ID that SettleAll has found for a provisional one, and any other as it is.
func (l *List) Settled(id string) string {
	if settled := l.settled[id]; settled != "" {
		return settled
	}
	return id
}

// awaitProvisional is SettleAll that waits for the jobs.
func (l *List) awaitProvisional(ctx context.Context, ids []string) error {
	for _, id := range ids {
		if err := l.Client.AwaitProvisional(ctx, id); err != nil {
			return err
		}
	}
	_, err := l.SettleAll(ctx, ids)
	return err
}
