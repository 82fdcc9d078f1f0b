package traits

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"terraform-provider-cloudstack/internal/service/api"
)

func TestAWaitIsBoundedByTheTypesDefault(t *testing.T) {
	for name, c := range map[string]struct{ ofType, ofProvider, want time.Duration }{
		"the type's":                        {time.Hour, 0, time.Hour},
		"the provider's, before the type's": {time.Hour, time.Minute, time.Minute},
		"neither":                           {0, 0, api.DefaultJobTimeout},
	} {
		synctest.Test(t, func(t *testing.T) {
			client, err := api.New(api.Config{URL: "http://cloud.invalid/client/api", JobTimeout: c.ofProvider})
			if err != nil {
				t.Fatal(err)
			}
			ctx, cancel := Bound(t.Context(), TimeoutsModel{}.Timeouts.Create, c.ofType)
			defer cancel()
			began := time.Now()
			err = client.Poll(ctx, func(context.Context) (bool, error) { return false, nil })
			if waited := time.Since(began); !errors.Is(err, api.ErrTimeout) || waited != c.want {
				t.Errorf("%s: the wait ended after %s with %v, want a timeout after %s", name, waited, err, c.want)
			}
		})
	}
}
