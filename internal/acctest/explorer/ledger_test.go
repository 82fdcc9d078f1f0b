package explorer

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestTheListOfFindingsHoldsNoMoreAndNoLessThanIsFound(t *testing.T) {
	stays, mended, untried, fresh := Trial{"size", "set"}, Trial{"size", "remove"}, Trial{"name", "set"}, Trial{"name", "change"}
	l := ledger{file: filepath.Join(t.TempDir(), "findings.txt"), test: "TestA", possible: []Trial{stays, mended, untried, fresh}, complete: true}
	const listed = "TestA/gone/set lost\ta\nTestA/name/set lost\tb\nTestA/size/remove differs\tc\nTestA/size/set differs\td\nTestAB/size/set lost\te\n"
	if err := os.WriteFile(l.file, []byte(listed), 0o600); err != nil {
		t.Fatal(err)
	}
	report := Report{Tried: []Trial{stays, mended, fresh}, Findings: []Finding{{stays, Differs, "reworded"}, {fresh, Erased, "two\nlines"}}}

	complaints := l.check(report)
	want := []string{"new finding: TestA/name/change erased", "no longer found: TestA/gone/set lost", "no longer found: TestA/size/remove differs"}
	if !slices.EqualFunc(complaints, want, strings.HasPrefix) {
		t.Errorf("got the complaints %q, want %q", complaints, want)
	}

	if err := l.record(report); err != nil {
		t.Fatal(err)
	}
	recorded, _ := os.ReadFile(l.file)
	const rewritten = "TestA/name/change erased\ttwo lines\nTestA/name/set lost\tb\nTestA/size/set differs\td\nTestAB/size/set lost\te\n"
	if diff := cmp.Diff(rewritten, string(recorded)); diff != "" {
		t.Error(diff)
	}
	if complaints := l.check(report); len(complaints) > 0 {
		t.Errorf("after recording, got the complaints %q", complaints)
	}
}

func TestASeedDecidesTheSample(t *testing.T) {
	all := Subject{Arguments: []Argument{{Name: "name"}, {Name: "size"}}, Imports: true}.Trials()
	first := sample(all, "a")
	if slices.Reverse(all); len(first) != sampleSize || !slices.Equal(first, sample(all, "a")) || slices.Equal(first, sample(all, "b")) {
		t.Errorf("the seed a draws %v and then %v, and b draws %v", first, sample(all, "a"), sample(all, "b"))
	}
}
