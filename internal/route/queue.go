package route

// queue is a binary heap of numbers with the least key on top. It is in the innermost loops, where
// the calls and boxed values of container/heap cost too much.
type queue []entry

type entry struct {
	key float64
	id  int32
}

func (q *queue) push(key float64, id int32) {
	heap := append(*q, entry{})
	at := len(heap) - 1
	for at > 0 && key < heap[(at-1)/2].key {
		heap[at], at = heap[(at-1)/2], (at-1)/2
	}
	heap[at] = entry{key, id}
	*q = heap
}

func (q *queue) pop() entry {
	heap := *q
	size := len(heap) - 1
	top, last := heap[0], heap[size]
	at := 0
	for child := 1; child < size; child = 2*at + 1 {
		if child+1 < size && heap[child+1].key < heap[child].key {
			child++
		}
		if last.key <= heap[child].key {
			break
		}
		heap[at], at = heap[child], child
	}
	heap[at] = last
	*q = heap[:size]
	return top
}
