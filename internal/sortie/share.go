package sortie

// balancings is how often the tour is cut afresh, by what each share turned out to take.
const balancings = 6

// balance offers the tour in a share for each vehicle, and returns the last shares.
func (s *planner) balance() (orders [][]stop) {
	seconds := make([]float64, len(s.tasks))
	for i := range s.tasks {
		pass := &s.tasks[i].passes[0]
		if seconds[i] = pass.use.Seconds + pass.steps[0].opening; i > 0 {
			seconds[i] += s.finder.Least(s.tasks[i-1].passes[0].exit.Pose, pass.entry.Pose)
		}
	}
	for range balancings {
		var owners []int
		orders, owners = s.share(seconds)
		routes := s.offer(orders)
		if routes == nil || len(routes) == 1 {
			break
		}
		sums := make([]float64, len(routes))
		for i, v := range owners {
			sums[v] += seconds[i]
		}
		for i, v := range owners {
			if sums[v] > 0 {
				seconds[i] *= routes[v].busy / sums[v]
			}
		}
	}
	return orders
}

// share cuts the tour into parts of about equal time, and gives each to the nearest vehicle that has none. It also returns
// the vehicle of each task.
func (s *planner) share(seconds []float64) (orders [][]stop, owners []int) {
	total := 0.0
	for _, own := range seconds {
		total += own
	}
	orders = make([][]stop, len(s.Vehicles))
	done, parts, v := 0.0, 0, None
	for i := range s.tasks {
		pass := &s.tasks[i].passes[0]
		if v == None || parts < len(orders) && done+seconds[i]/2 > total*float64(parts)/float64(len(orders)) {
			v, parts = None, parts+1
			for other, vehicle := range s.Vehicles {
				if orders[other] == nil && (v == None || vehicle.Start.Distance(pass.entry.At) < s.Vehicles[v].Start.Distance(pass.entry.At)) {
					v = other
				}
			}
		}
		orders[v], owners, done = append(orders[v], stop{pass: pass}), append(owners, v), done+seconds[i]
	}
	return orders, owners
}
