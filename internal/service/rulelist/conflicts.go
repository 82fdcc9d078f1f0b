package rulelist

import (
	"cmp"
	"slices"
)

// Claim is something that the server lets only one rule of a list have: a range of ports under a key.
type Claim struct {
	Key   Key
	Ports Ports
}

// Claims says what a rule of one kind claims. Two rules conflict if their claims overlap.
type Claims func(Rule) []Claim

// FirstConflict returns the first rule that conflicts with an earlier one, and that one.
func (claims Claims) FirstConflict(rules []Rule) (earlier, later Rule, found bool) {
	index := claims.index(rules)
	for i, rule := range rules {
		if others := index.overlapping(rule); len(others) > 0 && others[0] < i {
			return rules[others[0]], rule, true
		}
	}
	return Rule{}, Rule{}, false
}

// claimIndex holds the claims of some rules, in the order of their first ports.
type claimIndex struct {
	claims Claims
	rules  []Rule
	spans  map[Key][]span
}

type span struct {
	first, last, rule int
	// reach is the highest port of this span and those before it, which tells a search where to stop.
	reach int
}

func bounds(ports Ports) (first, last int) {
	if !ports.Limited {
		return 0, MaxPort
	}
	return ports.First, ports.Last
}

func (claims Claims) index(rules []Rule) claimIndex {
	index := claimIndex{claims: claims, rules: rules, spans: map[Key][]span{}}
	for i, rule := range rules {
		for _, claim := range claims(rule) {
			first, last := bounds(claim.Ports)
			index.spans[claim.Key] = append(index.spans[claim.Key], span{first: first, last: last, rule: i})
		}
	}
	for _, spans := range index.spans {
		slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.first, b.first) })
		for i := range spans {
			spans[i].reach = max(spans[i].last, spans[max(i-1, 0)].reach)
		}
	}
	return index
}

// overlapping returns the positions of the rules that conflict with one, in order.
func (x claimIndex) overlapping(rule Rule) (positions []int) {
	for _, claim := range x.claims(rule) {
		first, last := bounds(claim.Ports)
		spans := x.spans[claim.Key]
		end, _ := slices.BinarySearchFunc(spans, last+1, func(s span, port int) int { return cmp.Compare(s.first, port) })
		for i := end - 1; i >= 0 && spans[i].reach >= first; i-- {
			if spans[i].last >= first {
				positions = append(positions, spans[i].rule)
			}
		}
	}
	slices.Sort(positions)
	return slices.Compact(positions)
}

// conflicts returns the rules, other than the one itself, that the server will not hold beside it.
func (x claimIndex) conflicts(rule Rule) (others []Rule) {
	for _, at := range x.overlapping(rule) {
		if x.rules[at].ID != rule.ID {
			others = append(others, x.rules[at])
		}
	}
	return others
}
