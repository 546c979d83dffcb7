package engine

// Entry is a way to go on from a node of a best-first search. Successors are made only when their turn comes,
// so they wait under the key of their parent.
type Entry struct {
	Key   float32
	Order uint32 // breaks ties
	Node  int32
	// Action is the one to take, Count times. In a queue of whole nodes it is the next to try, and
	// Count is how many are left.
	Action, Count int32
	Aim           int32 // indexes the search's aims, for an action with real parameters
}

func (e *Entry) before(other *Entry) bool {
	return e.Key < other.Key || e.Key == other.Key && e.Order < other.Order
}

// Queue is a binary heap of entries, the least first.
type Queue []Entry

// Push adds an entry.
func (q *Queue) Push(e Entry) {
	*q = append(*q, e)
	entries, i := *q, len(*q)-1
	for ; i > 0 && e.before(&entries[(i-1)/2]); i = (i - 1) / 2 {
		entries[i] = entries[(i-1)/2]
	}
	entries[i] = e
}

// Pop removes the least entry and returns it.
func (q *Queue) Pop() Entry {
	entries, n := *q, len(*q)-1
	top, last, i := entries[0], entries[n], 0
	for child := 1; child < n; i, child = child, 2*child+1 {
		if child+1 < n && entries[child+1].before(&entries[child]) {
			child++
		}
		if !entries[child].before(&last) {
			break
		}
		entries[i] = entries[child]
	}
	entries[i], *q = last, entries[:n]
	return top
}
