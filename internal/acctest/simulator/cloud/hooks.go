package cloud

// Hook is a domain's part in an Event or a Query of a domain that it imports, and that therefore
// cannot call it. Hooks run in the order of the catalog.
type Hook interface{ isHook() }

// Event is something that happens to a T. Its text tells it from other events of that type.
type Event[T any] string

type listener[T any] struct {
	event Event[T]
	react func(*Cloud, T)
}

func (listener[T]) isHook() {}

// Then makes the hook that reacts to the event.
func (e Event[T]) Then(react func(*Cloud, T)) Hook { return listener[T]{e, react} }

// Raise runs the event's hooks.
func (e Event[T]) Raise(in Holder, subject T) {
	c := in.state()
	for _, hook := range c.catalog.hooks {
		if l, ok := hook.(listener[T]); ok && l.event == e {
			l.react(c, subject)
		}
	}
}

// Query asks for the Rs that belong to a T. Its text tells it from other queries of those types.
type Query[T, R any] string

type responder[T, R any] struct {
	query Query[T, R]
	find  func(*Cloud, T) []R
}

func (responder[T, R]) isHook() {}

// AnsweredBy makes the hook that adds to the query's answer.
func (q Query[T, R]) AnsweredBy(find func(*Cloud, T) []R) Hook { return responder[T, R]{q, find} }

// Ask joins the answers of the query's hooks.
func (q Query[T, R]) Ask(in Holder, subject T) []R {
	c := in.state()
	var found []R
	for _, hook := range c.catalog.hooks {
		if r, ok := hook.(responder[T, R]); ok && r.query == q {
			found = append(found, r.find(c, subject)...)
		}
	}
	return found
}
