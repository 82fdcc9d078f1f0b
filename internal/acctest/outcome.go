package acctest

import (
	"fmt"
	"net/http"
	"strings"

	"terraform-provider-cloudstack/internal/acctest/simulator"
)

// Ignore makes the server answer a command with success, and do nothing.
func (c *Cloud) Ignore(command string) (obey func()) {
	return c.Inject(simulator.Fault{Match: simulator.Command(command), Handler: func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"%sresponse":{"success":true}}`, strings.ToLower(command))
	}})
}

// Says fails the test unless the CLI's output holds each message; see Saying.
func (c *Cloud) Says(output string, messages ...string) {
	c.t.Helper()
	for _, message := range messages {
		if !Saying(message).MatchString(output) {
			c.t.Errorf("the output does not say %q:\n%s", message, output)
		}
	}
}
