package bench

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mxplan/mxplan/internal/plan"
)

func TestFindPlan(t *testing.T) {
	for printed, want := range map[string]string{
		"goal distance:   2 into depth [1]\n\nstep    0: GO A B\n        1: STOP\n        2: REACH-GOAL\nplan cost: 3\n": "(go a b)\n(stop)\n",
		"Found Plan:\r\n0.0: (go a b)\r\n; then\r\n1.5: (wait) [2]\r\n\r\nPlan-Length:2":                                 "0.000: (go a b)\n1.500: (wait) [2.000]\n",
		"(go a c)\n(go c b)\na better plan:\n(go a b)\n":                                                                 "(go a b)\n",
		"Metric is ((1.00*[RF0](COST)) - ())\n12: no plan\n":                                                             "",
	} {
		if steps, err := FindPlan("log", printed); err != nil || plan.Text(steps) != want {
			t.Errorf("%q gives %q, %v", printed, plan.Text(steps), err)
		}
	}
}

func TestWords(t *testing.T) {
	got, err := Words(` C:\bin\ff  -o 'a b'c "it's" '' $HOME;`)
	if want := []string{`C:\bin\ff`, "-o", "a bc", "it's", "", "$HOME;"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
	if _, err := Words("ff 'open"); err == nil {
		t.Error("an open quote is accepted")
	}
}

func TestResumeMendsTheLastLine(t *testing.T) {
	const line = `{"format":1,"problem":"p","planner":"a","status":"no-plan"}`
	for content, want := range map[string]string{
		line + "\n" + line[:20]: line + "\n", line: line + "\n", "": "",
		line[:20] + "\n" + line: "results:1: this line is not", line + "\r" + line: "results:1: this line is not",
		"notes": "results:1: this line is not",
		strings.Replace(line, "no-plan", "solved", 1):  "results:1: this line is not",
		line + "\n" + `{"format":2,"cost":"x"}` + "\n": "results:2: this is format 2",
	} {
		path := filepath.Join(t.TempDir(), "results")
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		_, err := resume(path)
		after, _ := os.ReadFile(path)
		if err == nil && string(after) != want || err != nil && (!strings.Contains(err.Error(), want) || string(after) != content) {
			t.Errorf("%q gives %q, %v", content, after, err)
		}
	}
}

func TestShardsSplitByProblem(t *testing.T) {
	jobs := Jobs([]Problem{{Name: "1"}, {Name: "2"}, {Name: "3"}}, Engine("a"), Engine("b"))
	for shard, want := range map[Shard]string{{1, 2}: "1a1b3a3b", {2, 2}: "2a2b", {4, 4}: ""} {
		got := ""
		for _, job := range shard.Of(jobs) {
			got += job.Problem.Name + job.Planner.Name
		}
		if got != want {
			t.Errorf("%v: got %q, want %q", shard, got, want)
		}
	}
}

func TestBestSettingIsKeptUnlessOneIsInvalid(t *testing.T) {
	cheap, dear := Record{Status: Solved, Cost: new(1.0)}, Record{Status: Solved, Cost: new(2.0)}
	rising := []Record{{Status: OutOfTime}, dear, cheap, {Status: Invalid}}
	for i, worse := range rising {
		for _, better := range rising[i+1:] {
			if !better.outranks(worse) || worse.outranks(better) {
				t.Errorf("%s is not above %s", better.Outcome(), worse.Outcome())
			}
		}
	}
	if dear.Maximize = true; !dear.outranks(cheap) {
		t.Error("the lower value wins under maximize")
	}
}

func TestOverview(t *testing.T) {
	results := Results{
		{Suite: "s", Problem: "1", Planner: "a", Status: Solved, Cost: new(12.0), Reference: new(8.0), Usage: Usage{CPUSeconds: 1}},
		{Suite: "s", Problem: "2", Planner: "a", Status: Solved, Cost: new(5.0), Maximize: true, Usage: Usage{CPUSeconds: 2, PeakBytes: 3e6}},
		{Suite: "s", Problem: "1", Planner: "<b>|", Status: Invalid},
		{Suite: "s", Problem: "2", Planner: "<b>|", Status: Solved, Cost: new(10.0), Maximize: true},
	}
	want := [][]string{{"s", "<b>|", "1/2", "1", "1", "1", "0", "-"}, {"s", "a", "2/2", "0", "1.75", "2", "1.5", "3"}}
	if diff := cmp.Diff(want, results.Overview()[1:]); diff != "" {
		t.Error(diff)
	}
	if page := string(results.Summary()["summary.md"]); !strings.Contains(page, `| s | \<b\>\| | 1/2 |`) {
		t.Error(page)
	}
}
