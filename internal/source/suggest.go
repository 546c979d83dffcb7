package source

import "strings"

// Suggest returns the candidate that word most likely misspells, or "" if none is close. Letter case
// is ignored. Ties go to the first in alphabetical order, so the order of candidates does not matter.
func Suggest(word string, candidates []string) string {
	const longest = 100 // keeps the quadratic distance cheap
	if len(word) > longest {
		return ""
	}
	typed := []rune(strings.ToLower(word))
	// One slip in three characters is allowed, so a name of one letter resembles no other.
	best, limit := "", min((len(typed)+1)/3, 3)
	rows := make([]int, 3*(len(typed)+1))
	for _, candidate := range candidates {
		if candidate == word || len(candidate) > longest {
			continue
		}
		meant := []rune(strings.ToLower(candidate))
		if max(len(meant)-len(typed), len(typed)-len(meant)) > limit {
			continue
		}
		if d := editDistance(meant, typed, rows); d < limit || d == limit && (best == "" || candidate < best) {
			best, limit = candidate, d
		}
	}
	return best
}

// editDistance counts the insertions, deletions, changes and swaps of neighbours that turn a into b.
// It keeps three rows of the table, each of len(b)+1 cells, in rows.
func editDistance(a, b []rune, rows []int) int {
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] { // numbered names share long starts
		a, b = a[1:], b[1:]
	}
	n := len(b) + 1
	older, above, row := rows[:n], rows[n:2*n], rows[2*n:3*n]
	for j := range row {
		row[j] = j
	}
	for i := range a {
		older, above, row = above, row, older
		row[0] = i + 1
		for j := range b {
			change := above[j]
			if a[i] != b[j] {
				change++
			}
			row[j+1] = min(change, above[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
