package main

import (
	"fmt"
	"io"
	"strings"
)

type verdict string

const (
	passed  verdict = "ok"
	excused verdict = "known"
	failed  verdict = "FAIL"
	stale   verdict = "STALE" // an exception that no longer applies
)

func (r result) verdict() verdict {
	known, listed := exceptions[r.check]
	switch {
	case r.err == nil && listed:
		return stale
	case r.err == nil:
		return passed
	case listed && strings.Contains(r.output, known.output):
		return excused
	}
	return failed
}

// report explains every result but a pass, ends with the totals, and returns whether all is as
// expected.
func report(out io.Writer, ways []way, results []result) bool {
	var text strings.Builder
	expected := true
	passes, failures := map[way]int{}, map[way]int{}
	for _, r := range results {
		if r.err == nil {
			passes[r.way]++
		} else {
			failures[r.way]++
		}
		switch r.verdict() {
		case failed:
			expected = false
			fmt.Fprintf(&text, "\n%s failed (%s): %v\n%s", r.test, r.way, r.err, r.output)
		case stale:
			expected = false
			fmt.Fprintf(&text, "\n%s passed (%s), so take it off the list of exceptions.\n", r.test, r.way)
		case excused:
			fmt.Fprintf(&text, "\n%s is known to fail (%s): %s.\n", r.test, r.way, exceptions[r.check].reason)
		case passed:
		}
	}
	text.WriteString("\n")
	for _, how := range ways {
		fmt.Fprintf(&text, "%s: %d passed, %d failed\n", how, passes[how], failures[how])
	}
	_, err := io.WriteString(out, text.String())
	return expected && err == nil
}
