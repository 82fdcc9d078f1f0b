package rulelist

import "slices"

// Unpaired marks a wanted rule for which no existing one stands.
const Unpaired = -1

// Match says which existing rule may stand for a wanted one.
type Match struct {
	// Key must be equal for both.
	Key func(Rule) Key
	// Fits, if set, must hold too.
	Fits func(old, want Rule) bool
}

// Satisfying matches a rule that needs no change.
var Satisfying = Match{Key: Rule.Content, Fits: Rule.Satisfies}

// pairing holds, for each wanted rule, the index of the existing rule that stands for it.
type pairing struct {
	have, want []Rule
	partner    []int
	taken      []bool
}

func newPairing(have, want []Rule) *pairing {
	return &pairing{have: have, want: want, partner: slices.Repeat([]int{Unpaired}, len(want)), taken: make([]bool, len(have))}
}

// by pairs the remaining rules that match. Those that ask for a number choose first.
func (p *pairing) by(match Match) {
	free := map[Key][]int{}
	for j, old := range p.have {
		if !p.taken[j] {
			key := match.Key(old)
			free[key] = append(free[key], j)
		}
	}
	for _, numbered := range []bool{true, false} {
		for i, want := range p.want {
			if p.partner[i] != Unpaired || numbered != (want.Number != 0) {
				continue
			}
			key := match.Key(want)
			if at := slices.IndexFunc(free[key], func(j int) bool { return match.Fits == nil || match.Fits(p.have[j], want) }); at >= 0 {
				p.partner[i], p.taken[free[key][at]] = free[key][at], true
				free[key] = slices.Delete(free[key], at, at+1)
			}
		}
	}
}

// byPlace pairs a rule that has no number with the one that stood in its
// place, so that an edit does not send it to the end of the list.
func (p *pairing) byPlace() {
	place := 0
	for i, want := range p.want {
		if p.partner[i] == Unpaired && want.Number == 0 && place < len(p.have) && !p.taken[place] {
			p.partner[i], p.taken[place] = place, true
		}
		if p.partner[i] != Unpaired {
			place = p.partner[i] + 1
		}
	}
}

// Pair returns, for each wanted rule, the index of a rule of its own that fits, or Unpaired.
func Pair(have, want []Rule, match Match) []int {
	p := newPairing(have, want)
	p.by(match)
	return p.partner
}

// Editing says how a kind of rule follows an edit. Without successions, a changed rule is made anew.
type Editing struct {
	// Successions say which rule to edit into a wanted one, best reason first.
	Successions []Match
	// Numbered is set if each rule needs a number of its own.
	Numbered bool
}

// Arrange returns the wanted rules, each with the ID of the existing rule that
// is kept or edited for it, if any, and with a number if the list has numbers.
// others are the parent's rules that are not the caller's.
func (e Editing) Arrange(have, want, others []Rule) []Rule {
	p := newPairing(have, want)
	p.by(Satisfying)
	for _, match := range e.Successions {
		p.by(match)
	}
	if e.Numbered {
		p.byPlace()
	}
	arranged, asked := slices.Clone(want), numbersOf(want)
	for i, j := range p.partner {
		if arranged[i].ID = ""; j == Unpaired {
			continue
		}
		arranged[i].ID = have[j].ID
		if want[i].Number == 0 && !asked[have[j].Number] {
			arranged[i].Number = have[j].Number
		}
	}
	if e.Numbered {
		number(arranged, slices.Concat(have, others))
	}
	return arranged
}

// number does what the server would, which is unsafe for concurrent requests:
// a rule without a number goes after all those made before it.
func number(rules, existing []Rule) {
	highest, taken := 0, numbersOf(rules)
	for _, rule := range existing {
		highest = max(highest, rule.Number)
	}
	for i := range rules {
		if rules[i].Number == 0 {
			rules[i].Number = freeNumberAfter(highest, taken)
		}
		highest = max(highest, rules[i].Number)
	}
}

func freeNumberAfter(number int, taken map[int]bool) int {
	number++
	for taken[number] {
		number++
	}
	return number
}

func numbersOf(rules []Rule) map[int]bool {
	numbers := make(map[int]bool, len(rules))
	for _, rule := range rules {
		numbers[rule.Number] = true
	}
	return numbers
}
