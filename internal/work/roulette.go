package work

import "math/rand/v2"

// Roulette draws among some choices by what each has gained for its work, as adaptive
// large-neighbourhood search does.
type Roulette []payoff

// payoff is what a choice has gained and cost, with the past discounted.
type payoff struct{ gains, work float64 }

const (
	// Each record fades by payoffDecay at each of its tries.
	payoffDecay = 0.997
	// A choice is drawn as if it had hopedGains more, so that none is given up.
	hopedGains = 0.5
)

// Draw returns a choice.
func (r Roulette) Draw(random *rand.Rand) (drawn int) {
	total := 0.0
	for choice, p := range r {
		weight := (p.gains + hopedGains) / (p.work + 1)
		total += weight
		if random.Float64()*total <= weight {
			drawn = choice
		}
	}
	return drawn
}

// Note records what came of a choice.
func (r Roulette) Note(choice int, gained bool, spent Amount) {
	p := &r[choice]
	p.gains, p.work = payoffDecay*p.gains, payoffDecay*p.work+float64(spent)
	if gained {
		p.gains++
	}
}
