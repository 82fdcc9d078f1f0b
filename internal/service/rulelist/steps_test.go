package rulelist

import (
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"terraform-provider-cloudstack/internal/service/api"
)

func TestARuleThatMayHaveBeenMadeIsNamedBesideAnEarlierFailure(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		failures := []error{errors.New("first"), errors.New("second"), &api.UnprovenError{}}
		err := inTurn(t.Context(), len(failures), []int{0, 1, 2}, func(i int) error {
			time.Sleep(time.Duration(i+1) * time.Second)
			return failures[i]
		})
		if want := errors.Join(failures[0], failures[2]); err == nil || err.Error() != want.Error() {
			t.Errorf("got %q, want %q", err, want)
		}
	})
}
