// Bench puts agents through the same work against a scripted model on loopback,
// and prints a Markdown table of medians. It reads /proc, so it needs Linux.
//
//	go run ./internal/dev/bench [-large | -live] [-rounds N] [-only WORD] PROGRAM...
package main

import (
	"flag"
	"fmt"
	"log"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// sample is what one run of a workload cost.
type sample struct {
	ms       float64 // the time that the workload names
	resident float64 // peak MB, summed over the process tree
	private  float64 // MB of that which is not the program's own file, at the end
}

func main() {
	rounds := flag.Int("rounds", 9, "runs of each workload for each program")
	only := flag.String("only", "", "run the workloads whose name has this word")
	large := flag.Bool("large", false, "run the workloads that show how costs grow, under a memory cap")
	live := flag.Bool("live", false, "run the workloads of live sessions")
	flag.Parse()
	log.SetFlags(0)
	if flag.NArg() == 0 || *rounds < 1 {
		log.Fatal("usage: bench [-large | -live] [-rounds N] [-only WORD] PROGRAM...")
	}
	fmt.Println("| Workload | Program | ms | Peak MB | Private MB |\n|---|---|--:|--:|--:|")
	chosen := workloads()
	if *large {
		chosen = largeWorkloads()
	} else if *live {
		chosen = liveWorkloads()
	}
	for _, w := range chosen {
		if strings.Contains(w.name, *only) {
			compare(w, flag.Args(), *rounds)
		}
	}
}

// compare lets the programs take turns, so that a change in the machine's load hits them alike.
func compare(w workload, programs []string, rounds int) {
	samples := make([][]sample, len(programs))
	for range rounds {
		for i, program := range programs {
			samples[i] = append(samples[i], measure(w, must(filepath.Abs(must(exec.LookPath(program))))))
		}
	}
	for i, program := range programs {
		fmt.Printf("| %s | %s | %.1f | %.1f | %.1f |\n", w.name, filepath.Base(program),
			median(samples[i], func(s sample) float64 { return s.ms }),
			median(samples[i], func(s sample) float64 { return s.resident }),
			median(samples[i], func(s sample) float64 { return s.private }))
	}
}

func measure(w workload, program string) sample {
	trial := newTrial(program)
	defer trial.close()
	ms := w.run(trial)
	resident, private := memory(trial.pid)
	return sample{ms, resident, private}
}

func median(samples []sample, field func(sample) float64) float64 {
	var values []float64
	for _, s := range samples {
		values = append(values, field(s))
	}
	slices.Sort(values)
	return values[len(values)/2]
}

// check panics, so that the trial is cleared away before the program ends.
func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
