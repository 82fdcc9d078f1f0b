package rulelist

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/google/uuid"
	"pgregory.net/rapid"

	"terraform-provider-cloudstack/internal/service/api"
)

func TestMain(m *testing.M) {
	// A seed on the command line is parsed later, and wins.
	if err := flag.Set("rapid.seed", "1"); err != nil {
		log.Fatal(err)
	}
	m.Run()
}

func tcp(first, last int) Rule {
	return Rule{Traffic: Traffic{Protocol: TCP, Ports: PortRange(first, last)}}
}

func byPort(rule Rule) []Claim { return []Claim{{Ports: rule.Ports}} }

func byNumber(rule Rule) []Claim { return []Claim{{Key: Key{Number: rule.Number}}} }

var anyRange = rapid.Custom(func(t *rapid.T) Rule {
	first := rapid.IntRange(1, 40).Draw(t, "first")
	return tcp(first, first+rapid.IntRange(0, 8).Draw(t, "length"))
})

func TestTheIndexFindsWhatAScanFinds(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rules, probe := rapid.SliceOf(anyRange).Draw(t, "rules"), anyRange.Draw(t, "probe")
		var want []int
		for i, rule := range rules {
			if rule.Ports.Overlaps(probe.Ports) {
				want = append(want, i)
			}
		}
		if got := Claims(byPort).index(rules).overlapping(probe); !slices.Equal(got, want) {
			t.Fatalf("found %v, want %v", got, want)
		}
	})
}

func TestPairing(t *testing.T) {
	from := func(cidr string, number int) Rule { return Rule{CIDRs: []string{cidr}, Number: number} }
	have := []Rule{from("10.0.0.0/8", 1), from("10.0.0.0/8", 2), from("192.0.2.0/24", 3)}
	// The rule that asks for a number chooses first, and host bits do not count.
	got := Pair(have, []Rule{from("10.0.0.1/8", 0), from("10.0.0.0/8", 1), from("10.0.0.0/8", 0), from("192.0.2.0/24", 4)}, Satisfying)
	if want := []int{1, 0, Unpaired, Unpaired}; !slices.Equal(got, want) {
		t.Errorf("partners = %v, want %v", got, want)
	}
}

// fakeList holds rules as a server does: it refuses one that conflicts, and logs each change.
type fakeList struct {
	*List
	mu      sync.Mutex
	held    map[string]Rule
	changes []string
	// refuse, if set, is a rule that cannot be made.
	refuse *Rule
}

func newFakeList(t *testing.T, claims Claims) *fakeList {
	f := &fakeList{held: map[string]Rule{}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.changes = append(f.changes, "-"+f.held[r.FormValue("id")].Ports.String())
		delete(f.held, r.FormValue("id"))
		fmt.Fprint(w, `{"deleteresponse":{"success":true}}`)
	}))
	t.Cleanup(server.Close)
	client, err := api.New(api.Config{URL: server.URL})
	if err != nil {
		t.Fatal(err)
	}
	f.List = &List{
		Client: client, Claims: claims,
		Deletion: func(rule Rule) api.Request { return api.Request{Command: "delete"}.With("id", rule.ID) },
		ReadRules: func(context.Context, []string) ([]Rule, error) {
			f.mu.Lock()
			defer f.mu.Unlock()
			return inOrder(f.held), nil
		},
		Add: func(_ context.Context, rule Rule, _ func(Rule) bool, _ bool) (string, error) {
			rule.ID = uuid.NewString()
			if err := f.store("+", rule); err != nil {
				return "", err
			}
			return rule.ID, nil
		},
		Edit: func(_ context.Context, rule Rule) error { return f.store("~", rule) },
	}
	return f
}

func (f *fakeList) store(change string, rule Rule) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.refuse != nil && rule.Satisfies(*f.refuse) || len(f.Claims.index(inOrder(f.held)).conflicts(rule)) > 0 {
		return errors.New("refused")
	}
	f.held[rule.ID], f.changes = rule, append(f.changes, change+rule.Ports.String())
	return nil
}

func (f *fakeList) reconcile(ctx context.Context, parallelism int, want ...Rule) (*Outcome, error) {
	f.changes = nil
	return f.Reconcile(ctx, Change{Exclusive: true, Want: want, Parallelism: parallelism})
}

func TestTheOrderOfChanges(t *testing.T) {
	f := newFakeList(t, byPort)
	f.refuse = new(tcp(80, 99))
	for _, step := range []struct {
		want    []Rule
		changes string
		fails   bool
	}{
		{want: []Rule{tcp(22, 22), tcp(80, 80)}, changes: "+22 +80"},
		{want: []Rule{tcp(80, 80), tcp(22, 22)}},
		{want: []Rule{tcp(23, 23), tcp(80, 80)}, changes: "+23 -22"},
		{want: []Rule{tcp(23, 23), tcp(80, 90)}, changes: "-80 +80-90"},
		{want: []Rule{tcp(23, 23), tcp(80, 99)}, changes: "-80-90 +80-90", fails: true},
	} {
		outcome, err := f.reconcile(t.Context(), 1, step.want...)
		if got := strings.Join(f.changes, " "); got != step.changes || (err != nil) != step.fails || !reflect.DeepEqual(outcome.Held, inOrder(f.held)) {
			t.Errorf("to %v: changes %q, want %q; error %v; outcome %v, server %v", step.want, got, step.changes, err, outcome.Held, inOrder(f.held))
		}
	}
}

func TestAnyNumberedListBecomesAnyOtherAndKeepsItsRules(t *testing.T) {
	f := newFakeList(t, byNumber)
	f.Editing = Editing{Numbered: true, Successions: []Match{{Key: Rule.Content}}}
	small := rapid.IntRange(1, 8)
	rapid.Check(t, func(rt *rapid.T) {
		ports := rapid.Permutation([]int{1, 2, 3, 4, 5, 6, 7, 8}).Draw(rt, "ports")
		var want []Rule
		for i, number := range rapid.SliceOfDistinct(small, rapid.ID).Draw(rt, "numbers") {
			want = append(want, Rule{Traffic: tcp(ports[i], ports[i]).Traffic, Number: number})
		}
		before := inOrder(f.held)
		outcome, err := f.reconcile(t.Context(), small.Draw(rt, "parallelism"), want...)
		if err != nil || len(outcome.Ignored) > 0 || len(f.held) != len(want) || slices.Contains(Pair(inOrder(f.held), want, Satisfying), Unpaired) {
			rt.Fatalf("from %v to %v: the server holds %v: %v", before, want, inOrder(f.held), err)
		}
		for i, at := range Pair(before, want, Match{Key: Rule.Content}) {
			if at != Unpaired && before[at].ID != outcome.Wanted[i].ID {
				rt.Fatalf("%v was made anew", want[i])
			}
		}
	})
}

func BenchmarkUnchangedList(b *testing.B) {
	for _, size := range []int{100, 1000, 10000} {
		rules := make([]Rule, size)
		for i := range rules {
			rules[i] = tcp(i+1, i+1)
		}
		b.Run(strconv.Itoa(size), func(b *testing.B) {
			for b.Loop() {
				Claims(byPort).FirstConflict(rules)
				Editing{}.Arrange(rules, rules, nil)
			}
		})
	}
}
