package mxplan

import (
	"context"
	"errors"
	"time"

	"github.com/mxplan/mxplan/internal/engine"
)

// grace is how long an engine has, once the context has ended, to hand in its last plan or its reasons.
const grace = 40 * time.Millisecond

// Solve searches for a plan until the options or the context stop it. The end of the context is no
// error: Solve then returns the best plan so far, within some 50 ms. Neither is a lack of a plan,
// for which see Result.Status. With [ErrInternal], as when a plan refutes a proof, the result still
// holds any valid plan found.
func (p *Problem) Solve(ctx context.Context, options Options) (Result, error) {
	chosen, release, err := options.engine()
	if err != nil {
		return Result{Status: NoPlan}, err
	}
	defer release()
	if !options.Stats {
		return p.solveWith(ctx, chosen, options)
	}
	stats := make(chan *Stats, 1)
	result, err := p.solveWith(ctx, withStats(chosen, stats), options)
	if len(stats) > 0 {
		result.Stats = <-stats
	}
	return result, err
}

// solveWith runs the engine on a goroutine of its own, which it can leave behind at the deadline.
func (p *Problem) solveWith(ctx context.Context, chosen engine.Engine, options Options) (result Result, err error) {
	defer catchPanic(&err)
	result = Result{Status: NoPlan}
	engineOptions, err := options.forEngine()
	if err != nil {
		return result, err
	}
	result.Maximize = p.model.Maximize
	// A recalled length may differ in its last bit, so only a run that plans again is given any.
	if engineOptions.Memory = p.memory; p.isChanged || options.From != nil {
		engineOptions.Charts = p.memory.Charts()
	}

	searchCtx, cancel := context.WithCancel(ctx)
	defer cancel()
	news, left := make(chan bulletin, 8), make(chan struct{})
	defer close(left)
	s := &search{problem: p, result: result, separation: engineOptions.Separation, send: func(b bulletin) {
		select {
		case news <- b:
		case <-left:
		}
	}}
	if options.From != nil {
		s.given, s.patches = options.From.internal(), options.Engine != publishedEngine
	}
	go s.run(searchCtx, chosen, engineOptions)

	ended := ctx.Done()
	var overdue <-chan time.Time
	for {
		select {
		case b := <-news:
			result, err = b.result, b.err
			if b.kind == finished {
				return result, err
			}
			options.notify(b)
		case <-ended:
			ended, overdue = nil, time.After(grace)
		case <-overdue:
			for range len(news) { // the callbacks have fallen behind
				b := <-news
				result, err = b.result, b.err
			}
			result.Limit = limitOf(ctx)
			if result.Status == NoPlan && len(result.Reasons) == 0 {
				result.Reasons = []string{"the run was stopped before it could tell how near it came; try higher limits"}
			}
			return result, err
		}
	}
}

func (o Options) notify(b bulletin) {
	switch {
	case b.kind == betterPlan && o.OnPlan != nil:
		o.OnPlan(b.result)
	case b.kind == betterBound && o.OnBound != nil:
		o.OnBound(b.result)
	}
}

func limitOf(ctx context.Context) Limit {
	switch err := ctx.Err(); {
	case err == nil:
		return ""
	case errors.Is(err, context.DeadlineExceeded):
		return LimitTime
	default:
		return LimitInterrupt
	}
}
