package bench

import (
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/mxplan/mxplan/internal/bench/grid"
	"github.com/mxplan/mxplan/internal/plan"
	"github.com/mxplan/mxplan/internal/source"
)

// Planner is an engine of mxplan or an outside program.
type Planner struct {
	Name string
	// commands holds the words of each setting, with placeholders. The cheapest plan of all is kept.
	commands [][]string
	// isEngine marks commands that are arguments for mxplan itself.
	isEngine bool
	// gridStep, if positive, has the problem put on a grid first, and the plan lifted back.
	gridStep float64
}

// Engine runs `mxplan solve` on one thread, with further flags such as --engine.
func Engine(name string, flags ...string) Planner {
	words := []string{"solve", "{domain}", "{problem}", "--json", "--threads=1", "--time-limit={seconds}", "--memory-limit={megabytes}MB"}
	return Planner{Name: name, commands: [][]string{append(words, flags...)}, isEngine: true}
}

// Outside runs a command template. No shell reads it.
func Outside(name, template string) (Planner, error) {
	words, err := Words(template)
	if err != nil {
		return Planner{}, err
	}
	known := []string{"{domain}", "{problem}", "{plan}", "{seconds}", "{megabytes}"}
	for _, found := range regexp.MustCompile(`\{[a-z]+\}`).FindAllString(template, -1) {
		if !slices.Contains(known, found) {
			return Planner{}, fmt.Errorf("there is no placeholder %s; they are %s", found, strings.Join(known, ", "))
		}
	}
	if !strings.Contains(template, "{problem}") {
		return Planner{}, errors.New("the command lacks {problem}")
	}
	words[0], err = findProgram(words[0])
	return Planner{Name: name, commands: [][]string{words}}, err
}

// MetricFF is the paper's baseline: Metric-FF 2.1 on a grid, under each of its six search settings.
func MetricFF(program string, step float64) (Planner, error) {
	const settings = 6
	if err := grid.CheckStep(step); err != nil {
		return Planner{}, err
	}
	program, err := findProgram(program)
	p := Planner{Name: GridName(step), gridStep: step}
	for setting := range settings {
		p.commands = append(p.commands, []string{program, "-o", "{domain}", "-f", "{problem}", "-s", strconv.Itoa(setting)})
	}
	return p, err
}

// GridName is the name of the planner that MetricFF returns.
func GridName(step float64) string { return "grid-" + plan.Number(step) }

// findProgram returns an absolute path, since planners run in a scratch folder.
func findProgram(name string) (string, error) {
	path, err := exec.LookPath(name)
	if err != nil {
		return "", fmt.Errorf("cannot run %s: %w", name, errors.Unwrap(err))
	}
	return filepath.Abs(path)
}

// Words splits a command at its spaces, except between single or double quotes.
func Words(command string) (words []string, err error) {
	var word strings.Builder
	quote, isOpen := rune(0), false
	for _, r := range command + " " {
		switch {
		case quote != 0 && r == quote:
			quote = 0
		case quote == 0 && (r == '\'' || r == '"'):
			quote, isOpen = r, true
		case quote != 0 || !unicode.IsSpace(r):
			word.WriteRune(r)
			isOpen = true
		case isOpen:
			words, isOpen = append(words, word.String()), false
			word.Reset()
		}
	}
	if quote != 0 || len(words) == 0 {
		return nil, errors.New("the command is empty or lacks a closing quote")
	}
	return words, nil
}

// FindPlan returns the last run of steps in what a planner printed. It reads the usual form, with
// or without times, and Metric-FF's.
func FindPlan(name, printed string) ([]plan.Step, error) {
	plainStep := regexp.MustCompile(`^(?:[\d.]+\s*:\s*)?\([^()]+\)\s*(?:\[[^\]]*\])?\s*(?:;.*)?$`)
	metricFFStep := regexp.MustCompile(`^(?:step\s+)?\d+: ([A-Z][^a-z():;]*)$`)
	var steps strings.Builder
	hasEnded := false
	for line := range strings.Lines(printed) {
		line = strings.TrimSpace(line)
		if match := metricFFStep.FindStringSubmatch(line); match != nil {
			line = "(" + match[1] + ")"
		}
		switch {
		case line == "" || line[0] == ';' || line == "(REACH-GOAL)": // the last is Metric-FF's own
		case !plainStep.MatchString(line):
			hasEnded = true
		case hasEnded:
			steps.Reset()
			fallthrough
		default:
			steps.WriteString(line + "\n")
			hasEnded = false
		}
	}
	file, err := source.Decode(name, []byte(steps.String()))
	if err != nil {
		return nil, err
	}
	return plan.Read(file)
}
