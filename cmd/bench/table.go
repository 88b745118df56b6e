package main

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"time"
)

// Patchbay's own columns.
const overStdio, overHTTP, overCommandLine = "stdio", "HTTP", "command line"

type table struct {
	rows, columns []string
	cells         map[[2]string]string
}

func (t *table) set(row, column, format string, args ...any) {
	if t.cells == nil {
		t.cells, t.columns = map[[2]string]string{}, []string{overStdio, overHTTP, overCommandLine}
	}
	if !slices.Contains(t.rows, row) {
		t.rows = append(t.rows, row)
	}
	if !slices.Contains(t.columns, column) {
		t.columns = append(t.columns, column)
	}
	cell := fmt.Sprintf(format, args...)
	t.cells[[2]string{row, column}] = cell
	fmt.Fprintf(os.Stderr, "%s, %s: %s\n", row, column, cell)
}

// time records the median of several runs. prepare comes before each, and is not counted.
func (t *table) time(row, column string, runs int, prepare, work func()) {
	times := make([]float64, runs)
	for i := range times {
		if prepare != nil {
			prepare()
		}
		started := time.Now()
		work()
		times[i] = float64(time.Since(started)) / float64(time.Millisecond)
	}
	t.median(row, column, times)
}

func (t *table) median(row, column string, times []float64) {
	slices.Sort(times)
	median, decimals := times[len(times)/2], 0
	if median < 1 {
		decimals = 2
	} else if median < 100 {
		decimals = 1
	}
	t.set(row, column, "%.*f ms", decimals, median)
}

func (t *table) print() {
	fmt.Printf("| Work | %s |\n|---%s|\n", strings.Join(t.columns, " | "), strings.Repeat("|--:", len(t.columns)))
	for _, row := range t.rows {
		fmt.Print("| ", row)
		for _, column := range t.columns {
			fmt.Print(" | ", t.cells[[2]string{row, column}])
		}
		fmt.Println(" |")
	}
}
