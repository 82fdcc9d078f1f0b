package explorer

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"

	"terraform-provider-cloudstack/internal/acctest/live"
)

// ledger is one test's share of a file of known findings. A line is `test/argument/move check`, a tab, and a note that is not compared.
type ledger struct {
	file, test string
	// possible holds all the test's trials.
	possible []Trial
	// complete is set if a listed finding must be found again.
	complete bool
}

// rewriting keeps the tests of a package from losing each other's lines.
var rewriting sync.Mutex

func (l ledger) read() (notes map[string]string, err error) {
	content, err := os.ReadFile(l.file)
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	notes = map[string]string{}
	for line := range strings.Lines(string(content)) {
		key, note, _ := strings.Cut(strings.TrimSpace(line), "\t")
		notes[key] = note
	}
	return notes, err
}

func (l ledger) key(f Finding) string { return fmt.Sprintf("%s/%s %s", l.test, f.Trial, f.Check) }

// mended returns the listed findings whose trial has passed, or no longer exists.
func (l ledger) mended(listed map[string]string, report Report) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(listed)), func(key string) bool {
		isItsTrial := func(trial Trial) bool { return strings.HasPrefix(key, l.test+"/"+trial.String()+" ") }
		untried := slices.ContainsFunc(l.possible, isItsTrial) && !slices.ContainsFunc(report.Tried, isItsTrial)
		return !strings.HasPrefix(key, l.test+"/") || untried || slices.ContainsFunc(report.Findings, func(f Finding) bool { return l.key(f) == key })
	})
}

func (l ledger) check(report Report) (complaints []string) {
	listed, err := l.read()
	if err != nil {
		return []string{err.Error()}
	}
	for _, finding := range report.Findings {
		if _, known := listed[l.key(finding)]; !known {
			complaints = append(complaints, fmt.Sprintf("new finding: %s: %s", l.key(finding), finding.Note))
		}
	}
	for _, key := range l.mended(listed, report) {
		if l.complete {
			complaints = append(complaints, fmt.Sprintf("no longer found: %s; remove it from %s, as `make explore RECORD=1` does", key, l.file))
		}
	}
	return complaints
}

// record keeps the note of a finding that is listed already, so that the file changes only when the findings do.
func (l ledger) record(report Report) error {
	rewriting.Lock()
	defer rewriting.Unlock()
	listed, err := l.read()
	if err != nil {
		return err
	}
	for _, key := range l.mended(listed, report) {
		delete(listed, key)
	}
	for _, finding := range report.Findings {
		listed[l.key(finding)] = cmp.Or(listed[l.key(finding)], brief(finding.Note))
	}
	var content strings.Builder
	for _, key := range slices.Sorted(maps.Keys(listed)) {
		fmt.Fprintf(&content, "%s\t%s\n", key, listed[key])
	}
	if len(listed) > 0 {
		return os.WriteFile(l.file, []byte(content.String()), 0o600)
	}
	if err := os.Remove(l.file); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

var (
	anyID     = regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`)
	anyPrefix = regexp.MustCompile(live.Mark + `[a-z2-7]{8}-`)
	padding   = regexp.MustCompile(`\?{4,}`)
)

// brief puts a note on one short line, without what differs from run to run.
func brief(note string) string {
	const longest = 240
	note = padding.ReplaceAllString(anyPrefix.ReplaceAllString(anyID.ReplaceAllString(note, "(ID)"), ""), "???")
	letters := []rune(strings.Join(strings.Fields(note), " "))
	if len(letters) > longest {
		return string(letters[:longest]) + "…"
	}
	return string(letters)
}
