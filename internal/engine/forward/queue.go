package forward

// entry is a way to go on from a node. Successors are made only when their turn comes, so they
// wait under the key of their parent.
type entry struct {
	key   float32
	order uint32 // breaks ties
	node  int32
	// action is the one to take, count times. In a queue of whole nodes it is the next to try, and
	// count is how many are left.
	action, count int32
	aim           int32 // indexes search.aims, for an action with real parameters
}

func (e *entry) before(other *entry) bool {
	return e.key < other.key || e.key == other.key && e.order < other.order
}

// queue is a binary heap of entries, the least first.
type queue []entry

func (q *queue) push(e entry) {
	*q = append(*q, e)
	entries, i := *q, len(*q)-1
	for ; i > 0 && e.before(&entries[(i-1)/2]); i = (i - 1) / 2 {
		entries[i] = entries[(i-1)/2]
	}
	entries[i] = e
}

func (q *queue) pop() entry {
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
