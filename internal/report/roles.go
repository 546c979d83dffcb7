package report

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/pddl"
	"github.com/mxplan/mxplan/internal/plan"
	"github.com/mxplan/mxplan/internal/structure"
	"github.com/mxplan/mxplan/internal/task"
)

// Role is what the model makes of a region.
type Role uint8

// The roles. A region that has several is shown in the last.
const (
	Zone     Role = iota // no swept condition concerns it
	Trigger              // crossing it fires an event that undoes nothing needed
	Fence                // leaving it does harm or is forbidden
	Obstacle             // entering it does harm or is forbidden
	Passed               // an obstacle that the plan crosses unharmed, such as a gate that it opens

	// The rest are those of missions.
	Site
	Pad
	KeepOut
	Area
	BareFence // one that lies over shades
	Covered
	Missed
)

// groundingPatience is the longest that a picture waits for its roles. Once the actions are narrowed,
// only quantifiers over millions of bindings take so long.
const groundingPatience = 10 * time.Second

// regionRoles returns the role of each shape that is no Zone. It fails if the task is too large.
func regionRoles(model *pddl.Model, steps []plan.Step) (map[*geom.Shape]Role, error) {
	if !slices.ContainsFunc(model.Objects, func(o pddl.Object) bool { return o.Shape != nil }) {
		return nil, nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), groundingPatience)
	defer cancel()
	model = narrowed(model, steps)
	ground, err := task.Ground(ctx, model)
	if _, isTooLarge := errors.AsType[*task.LimitError](err); isTooLarge {
		ground, err = task.Ground(ctx, withSampleEvents(model, steps))
	}
	if err != nil {
		return nil, err
	}
	roles := map[*geom.Shape]Role{}
	assign := func(h *structure.Hazard, onEntering, onLeaving Role) {
		h.When.Walk(func(c *task.Condition) {
			note := func(shape *geom.Shape, enters bool) {
				role := onLeaving
				if enters {
					role = onEntering
				}
				roles[shape] = max(roles[shape], role)
			}
			for _, m := range c.Memberships {
				note(m.Shape, !m.Outside)
			}
			for _, comparison := range c.Comparisons {
				if gap, touching := comparison.Contact(); gap != nil {
					for _, body := range structure.BodiesOf(gap) {
						if body.IsFixed() && body.In(nil).Pose == (geom.Pose{}) {
							note(body.Shape, touching)
						}
					}
				}
			}
		})
	}
	harmful, harmless := structure.ByHarm(ground)
	for _, h := range harmless {
		assign(h, Trigger, Trigger)
	}
	for _, h := range harmful {
		if h.Action != nil { // a region that one action must stay in is a place of work, not a fence
			assign(h, Obstacle, Zone)
		} else {
			assign(h, Obstacle, Fence)
		}
	}
	return roles, nil
}
