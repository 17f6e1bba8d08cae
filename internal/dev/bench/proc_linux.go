package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// numbersIn returns the numbers in the files of /proc that match a pattern, a list for each file.
func numbersIn(pattern string, pid int) [][]int {
	var lists [][]int
	for _, path := range must(filepath.Glob(fmt.Sprintf(pattern, pid))) {
		data, _ := os.ReadFile(path) // a thread may have ended
		var numbers []int
		for field := range strings.FieldsSeq(string(data)) {
			numbers = append(numbers, must(strconv.Atoi(field)))
		}
		lists = append(lists, numbers)
	}
	return lists
}

// family returns a process and all below it.
func family(pid int) []int {
	pids := []int{pid}
	for _, children := range numbersIn("/proc/%d/task/*/children", pid) {
		for _, child := range children {
			pids = append(pids, family(child)...)
		}
	}
	return pids
}

func cpuMilliseconds(root int) (ms float64) {
	for _, pid := range family(root) {
		for _, thread := range numbersIn("/proc/%d/task/*/schedstat", pid) {
			if len(thread) > 0 {
				ms += float64(thread[0]) / 1e6
			}
		}
	}
	return ms
}

// memory counts the pages of a program's file once, however many of the processes run it.
func memory(root int) (resident, private float64) {
	counted := map[string]bool{}
	for _, pid := range family(root) {
		mb := map[string]float64{}
		for line := range strings.Lines(string(must(os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))))) {
			if fields := strings.Fields(line); len(fields) == 3 && fields[2] == "kB" {
				mb[fields[0]] = must(strconv.ParseFloat(fields[1], 64)) / 1024
			}
		}
		resident, private = resident+mb["VmHWM:"], private+mb["RssAnon:"]
		program, _ := os.Readlink(fmt.Sprintf("/proc/%d/exe", pid)) // a zombie has none, and no memory
		if counted[program] {
			resident -= mb["RssFile:"]
		}
		counted[program] = true
	}
	return resident, private
}
