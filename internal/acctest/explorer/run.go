package explorer

import (
	"cmp"
	"crypto/sha256"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// The variables that `make explore` sets.
const (
	// movesVariable is a regular expression for the moves to make with every argument. Without it, a sample is drawn.
	movesVariable = "TEST_EXPLORE"
	// seedVariable draws another sample.
	seedVariable = "TEST_EXPLORE_SEED"
)

// sampleSize is how many trials of each type an ordinary run makes.
const sampleSize = 2

// Thorough reports whether the tests run under `make explore`.
func Thorough() bool { return os.Getenv(movesVariable) != "" }

// Run explores a type, and fails for every finding.
func Run(t *testing.T, subject Subject) {
	t.Helper()
	all := subject.Trials()
	chosen := sample(all, os.Getenv(seedVariable)+t.Name())
	if Thorough() {
		moves, err := regexp.Compile(os.Getenv(movesVariable))
		if err != nil {
			t.Fatal(err)
		}
		chosen = slices.DeleteFunc(slices.Clone(all), func(trial Trial) bool { return !moves.MatchString(trial.Move) })
	}
	for _, finding := range Explore(t, subject, chosen) {
		t.Errorf("%s %s: %s", finding.Trial, finding.Check, finding.Note)
	}
}

// sample ranks the trials by a hash, so that a new argument hardly changes the draw. It leaves out timeouts, which take real time.
func sample(all []Trial, seed string) []Trial {
	rank := func(trial Trial) string {
		sum := sha256.Sum256([]byte(seed + trial.String()))
		return string(sum[:])
	}
	quick := slices.DeleteFunc(slices.Clone(all), func(trial Trial) bool { return strings.HasPrefix(trial.Move, "timeout") })
	slices.SortFunc(quick, func(a, b Trial) int { return cmp.Compare(rank(a), rank(b)) })
	return quick[:min(sampleSize, len(quick))]
}
