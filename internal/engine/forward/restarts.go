package forward

// restarts runs searches one after another, with twice the work for each round of them. The time
// that a search takes varies so much with its early choices that a fresh start often beats going on.
type restarts struct {
	planner *planner
	pricing func() *pricing
	styles  []style
	shake   float32

	current *search
	count   int
	earlier int // the work of the searches before the current one
}

func (r *restarts) advance(work int) bool {
	p := r.planner
	budget := (2_000_000 + 50*p.relaxation.Size()) << min(r.count/len(r.styles), 20)
	if s := r.current; s == nil || s.spent() > budget {
		r.earlier = r.spent()
		r.current = newSearch(p.space, p.judge, p.relaxation, r.styles[r.count%len(r.styles)], p.options.Seed+uint64(r.count)<<40)
		r.current.price(r.pricing(), r.shake)
		r.count++
	}
	return r.current.advance(work)
}

func (r *restarts) spent() int {
	if r.current == nil {
		return 0
	}
	return r.earlier + r.current.spent()
}

func (r *restarts) size() int { return r.current.size() }

func (r *restarts) isConclusive() bool { return r.current != nil && r.current.isConclusive() }
