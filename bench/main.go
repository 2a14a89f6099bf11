// Command bench measures vitrine and its peers in one run, and prints Markdown tables.
//
//	go run -C bench . [-run REGEXP] [-rows REGEXP] [-quick] [-cpuprofile FILE]
//
// It fails when either side does its work wrongly. A missed target is only reported.
// All its traffic goes to servers that it starts on the loopback interface.
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"regexp"
	"runtime"
	"runtime/pprof"
	"strings"
	"time"

	"github.com/klauspost/cpuid/v2"
)

// A section is a group of tables that -run can choose.
type section struct {
	name string
	run  func(context.Context, *bench) error
}

var sections = []section{
	{"cpu", cpuSection},
	{"json", jsonSection},
	{"pacing", pacingSection},
	{"pages", pagesSection},
	{"policies", policiesSection},
	{"replicas", replicasSection},
	{"interfaces", interfacesSection},
	{"ssr", ssrSection},
}

// A bench is one run: its settings, and the rows that it has printed.
type bench struct {
	quick    bool
	sections *regexp.Regexp
	rows     *regexp.Regexp
	out      io.Writer
	printed  []row
}

// sized chooses between the value for a full run and that for a quick one.
func sized[T any](b *bench, full, quick T) T {
	if b.quick {
		return quick
	}
	return full
}

// interval is the API's gap between requests. Only a quick run shortens it.
func (b *bench) interval() time.Duration {
	return sized(b, 500*time.Millisecond, 50*time.Millisecond)
}

func main() {
	log.SetFlags(0)
	exitIfReplica()
	if err := command(); err != nil {
		log.Fatal("bench: ", err)
	}
}

func command() error {
	b := &bench{sections: new(regexp.Regexp), rows: new(regexp.Regexp), out: os.Stdout}
	var names []string
	for _, s := range sections {
		names = append(names, s.name)
	}
	flag.TextVar(b.sections, "run", regexp.MustCompile(""), "run the sections that match `regexp`: "+strings.Join(names, ", "))
	flag.TextVar(b.rows, "rows", regexp.MustCompile(""), "in tables of CPU time, measure the rows that match `regexp`")
	flag.BoolVar(&b.quick, "quick", false, "do a little of each piece of work, to check it; the figures mean nothing")
	profile := flag.String("cpuprofile", "", "write a CPU profile to `file`; pprof's -tagignore side=peer leaves out the peers")
	flag.Parse()

	if *profile != "" {
		file, err := os.Create(*profile)
		if err != nil {
			return err
		}
		defer file.Close()
		if err := pprof.StartCPUProfile(file); err != nil {
			return err
		}
		defer pprof.StopCPUProfile()
	}
	return b.run(context.Background())
}

func (b *bench) run(ctx context.Context) error {
	start, ran := time.Now(), false
	fmt.Fprintf(b.out, "%s, %d cores, %s/%s, %s.\n",
		cpuid.CPU.BrandName, runtime.GOMAXPROCS(0), runtime.GOOS, runtime.GOARCH, runtime.Version())
	if b.quick {
		fmt.Fprintln(b.out, "\nThis is a quick run: it checks the work, and its figures mean nothing.")
	}
	for _, s := range sections {
		if !b.sections.MatchString(s.name) {
			continue
		}
		ran = true
		if err := s.run(ctx, b); err != nil {
			return fmt.Errorf("%s: %w", s.name, err)
		}
	}
	if !ran {
		return fmt.Errorf("no section matches %q; -help lists them", b.sections)
	}
	b.summarize(time.Since(start))
	return nil
}
