package main

import (
	"errors"
	"strings"
	"testing"
)

func TestReport(t *testing.T) {
	listed, other := check{ours, "TestAccCloudStackInstance_basic"}, check{ours, "TestAccCloudStackDisk_basic"}
	exited := errors.New("exit status 1")
	for name, c := range map[string]struct {
		result   result
		expected bool
		totals   string
	}{
		"a pass":                            {result{check: other}, true, "1 passed, 0 failed"},
		"a failure":                         {result{other, hashInUserData.output, exited}, false, "0 passed, 1 failed"},
		"a listed failure":                  {result{listed, hashInUserData.output, exited}, true, "0 passed, 1 failed"},
		"a listed test failing another way": {result{listed, "panic", exited}, false, "0 passed, 1 failed"},
		"a listed test that passes":         {result{check: listed}, false, "1 passed, 0 failed"},
	} {
		var out strings.Builder
		expected := report(&out, []way{legacy, ours}, []result{c.result})
		if expected != c.expected || !strings.HasSuffix(out.String(), "legacy: 0 passed, 0 failed\nours: "+c.totals+"\n") {
			t.Errorf("%s: expected = %t, with the report:\n%s", name, expected, &out)
		}
	}
}
