package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/vitrine-go/vitrine/mockserver"
	"github.com/vitrine-go/vitrine/mockserver/internal/config"
	"github.com/vitrine-go/vitrine/mockserver/shopdata"
)

const maxFileBytes = 16 << 20

// settings is the config file, with the flags laid over it.
type settings struct {
	Addr       string
	Token      string
	Schema     string
	Seed       uint64
	RecordSize int
	Hosts      []string
	Policies   []mockserver.Policy
	Faults     []mockserver.Fault
	Shop       shopdata.Seed

	file string
}

func defaults() *settings {
	return &settings{Addr: "127.0.0.1:8090", Token: mockserver.DefaultToken, RecordSize: 10_000}
}

// parse reads the flags once to find the config file, and again on top of it.
func parse(args []string, help io.Writer) (*settings, error) {
	set := defaults()
	if err := set.applyFlags(args, help); err != nil || set.file == "" {
		return set, err
	}
	file := set.file
	data, err := readFile(file)
	if err != nil {
		return nil, fmt.Errorf("config: %w", err)
	}
	set = defaults()
	if err := config.Decode(data, set); err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	if set.Schema != "" && !filepath.IsAbs(set.Schema) {
		set.Schema = filepath.Join(filepath.Dir(file), set.Schema)
	}
	return set, set.applyFlags(args, help)
}

func (s *settings) applyFlags(args []string, help io.Writer) error {
	// The policy flags adjust the first policy that is bound to no fields.
	i := slices.IndexFunc(s.Policies, func(p mockserver.Policy) bool { return len(p.Fields) == 0 })
	if i < 0 {
		i, s.Policies = len(s.Policies), append(s.Policies, mockserver.Policy{})
	}
	p := &s.Policies[i]

	flags := flag.NewFlagSet("mockserver", flag.ContinueOnError)
	flags.StringVar(&s.file, "config", "", "YAML or JSON `file` of settings, policies, faults and shop data; flags override it")
	flags.StringVar(&s.Addr, "addr", s.Addr, "`host:port` to listen on; port 0 picks a free one")
	flags.StringVar(&s.Token, "token", s.Token, "store `token` to expect in TCS-Access-Token")
	flags.StringVar(&s.Schema, "schema", s.Schema, "`file` of introspection JSON or SDL to serve in place of the bundled schema")
	flags.StringVar((*string)(&p.Kind), "policy", string(p.Kind),
		"`kind` of limit: gap, cost, fixed, sliding-log, sliding-counter, token, leaky, concurrency, penalty or none\n(default gap, or sliding-log with -limit)")
	flags.IntVar(&p.Limit, "limit", p.Limit, "`number` of requests a window, or in flight (default 240, or 1 in flight)")
	flags.Func("window", "`duration` of the limit's window, such as 10s (default 120s)", durationInto(&p.Window))
	flags.Func("block", "`duration` for which penalty blocks an address (default two windows)", durationInto(&p.Block))
	flags.IntVar(&p.Queue, "queue", p.Queue, "`number` of excess requests from an address that wait instead of failing")
	flags.StringVar((*string)(&p.RetryAfter), "retry-after", string(p.RetryAfter), "`form` of Retry-After: round-up (default), truncate, date or omit")
	flags.Uint64Var(&s.Seed, "seed", s.Seed, "`number` that seeds the faults' chances and jitter")
	flags.IntVar(&s.RecordSize, "record-size", s.RecordSize, "`number` of requests to remember")
	flags.Func("fault", "add a `fault`, such as '{kind: latency, delay: 200ms}'; may be repeated", func(text string) error {
		s.Faults = append(s.Faults, mockserver.Fault{})
		return config.Decode([]byte(text), &s.Faults[len(s.Faults)-1])
	})
	flags.Func("hosts", "comma-separated DNS `names` under which the live page and /_mock/ also answer", func(text string) error {
		s.Hosts = strings.Fields(strings.ReplaceAll(text, ",", " "))
		return nil
	})

	flags.SetOutput(io.Discard) // main prints the error, once
	err := flags.Parse(args)
	if errors.Is(err, flag.ErrHelp) {
		flags.SetOutput(help)
		flags.Usage()
	} else if err == nil && flags.NArg() > 0 {
		err = fmt.Errorf("unexpected argument %q; -h lists the flags", flags.Arg(0))
	}
	return err
}

// durationInto says what is wrong with a value, where flag.DurationVar says only "parse error".
func durationInto(d *time.Duration) func(string) error {
	return func(text string) (err error) {
		*d, err = time.ParseDuration(text)
		return err
	}
}

func (s *settings) options() ([]mockserver.Option, error) {
	if s.Addr == "" { // net.Listen would take it to mean every interface
		return nil, errors.New("addr: must not be empty")
	}
	options := []mockserver.Option{
		mockserver.WithToken(s.Token), mockserver.WithRandomSeed(s.Seed),
		mockserver.WithRecordSize(s.RecordSize), mockserver.WithHosts(s.Hosts...), mockserver.WithShop(s.Shop),
	}
	for _, p := range s.Policies {
		options = append(options, mockserver.WithPolicy(p))
	}
	for _, f := range s.Faults {
		options = append(options, mockserver.WithFault(f))
	}
	if s.Schema != "" {
		schema, err := readFile(s.Schema)
		if err != nil {
			return nil, fmt.Errorf("schema: %w", err)
		}
		options = append(options, mockserver.WithSchema(schema))
	}
	return options, nil
}

func readFile(name string) ([]byte, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxFileBytes+1))
	if len(data) > maxFileBytes {
		return nil, fmt.Errorf("%s is over %d MiB", name, maxFileBytes>>20)
	}
	return data, err
}
